relcon: 1
id: water-quality
artifacts:
  - {id: samples, type: ledger, path: samples.csv, mode: {mutability: bounded_write}}
  - id: certificate
    type: certificate
    path: certificate.pdf
    summarizes: [samples]
    shows: [{value: peak, label: Peak nitrate}, {decision: potable}]
  - id: notice
    type: report
    path: notice.md
    renders: [certificate]
    shows: [{value: peak, label: Peak nitrate}, {value: lead, label: Lead at the well}]
policy:
  values:
    peak: {from: samples, max: nitrate}
    lead: {from: samples, row: well, column: lead, empty: missing}
  decisions:
    potable: {value: peak, pass_if: "< 50", declared: pass, labels: {pass: [Compliant], fail: [Exceedance]}}
