relcon: 1
id: cell-trial
artifacts:
  - {id: results, type: ledger, path: results.json}
  - id: report
    type: report
    path: report.md
    shows:
      - {value: density, row: Density, column: Measured}
      - {decision: dense, row: Density, column: Result}
      - {value: loss, row: Loss, column: Measured}
      - {decision: durable, row: Loss, column: Result}
policy:
  values:
    density: {from: results, pointer: /density}
    loss: {from: results, pointer: /loss}
  decisions:
    dense: {value: density, pass_if: "> 450", labels: {pass: [Met], fail: [Not met]}}
    durable: {value: loss, pass_if: "< 80", labels: {pass: [Met], fail: [Not met]}}
