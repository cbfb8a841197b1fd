relcon: 1
id: supplier-review
artifacts:
  - {id: ledger, type: ledger, path: ledger.csv}
  - {id: dossiers, type: ledger, path: dossiers.csv}
  - id: report
    type: report
    path: report.md
    shows: [{value: score, label: Score}, {decision: tier}]
policy:
  values:
    score: {from: ledger, sum: points}
    complete: {from: dossiers, count: completed}
  decisions:
    has-dossier: {value: complete, pass_if: ">= 1"}
    tier:
      value: score
      pass_if: ">= 90"
      requires: [has-dossier]
      labels: {pass: [Professional report], fail: [Working draft]}
