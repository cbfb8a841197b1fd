relcon: 1
id: supplier-review
artifacts:
  - {id: scores, type: ledger, path: scores.csv}
  - {id: filings, type: evidence, path: filings.yaml}
  - id: rating
    type: certificate
    path: rating.yaml
    summarizes: [scores]
    schema: {type: object, required: [score, tier], properties: {tier: {enum: [Preferred, Declined]}}}
    shows: [{value: score, pointer: /score}, {decision: preferred, pointer: /tier}]
  - {id: memo, type: report, path: memo.txt, renders: [rating], shows: [{value: score, label: Total score}]}
actions:
  - {id: shortlist, text: Shortlist the supplier, scope: {decision: option, release: artifact}, authorized_by: [preferred]}
policy:
  values:
    score: {from: scores, sum: points}
    audits: {from: filings, pointer: /audited_years}
    sanctions: {from: filings, pointer: /sanctions}
  decisions:
    audited: {value: audits, pass_if: ">= 2"}
    unsanctioned: {value: sanctions, pass_if: "== 0", mandatory: true}
    preferred:
      value: score
      pass_if: ">= 80"
      requires: [audited]
      declared: pass
      scope: {decision: option, release: artifact}
      labels: {pass: [Preferred], fail: [Declined]}
