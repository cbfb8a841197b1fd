relcon: 1
id: battery-qualification
tools: {plotter: "3.2"}
artifacts:
  - {id: runs, type: ledger, path: cycles.csv}
  - id: certificate
    type: certificate
    path: certificate.json
    summarizes: [{id: runs, sha256: 44e071647c502b0c5194cb795fbfc6be1327de9ae3ac986b795cbbc8b21424d7}]
    shows: [{value: life, pointer: /cycles}, {decision: qualified, pointer: /status}]
  - id: report
    type: report
    path: report.md
    renders: [certificate]
    shows: [{value: life, label: Mean life}, {decision: qualified}]
  - {id: chart, type: asset, path: img/life.svg, derived_from: [runs], produced_by: {tool: plotter, version: "3.2"}}
policy:
  values:
    life: {from: runs, mean: cycles}
  decisions:
    qualified: {value: life, pass_if: "> 450", declared: pass, labels: {pass: [Qualified], fail: [Rejected]}}
