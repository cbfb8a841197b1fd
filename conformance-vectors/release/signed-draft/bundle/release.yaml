relcon: 1
id: study
version: "1"
artifacts:
  - {id: data, type: evidence, path: data.csv}
  - {id: report, type: report, path: report.md, derived_from: [data]}
  - {id: plan, type: recommendation, path: plan.txt, scope: {decision: criterion, release: artifact}}
claims:
  - {id: demand, text: Demand is steady, scope: {decision: criterion, release: artifact}, supported_by: [data]}
policy:
  version: "1"
