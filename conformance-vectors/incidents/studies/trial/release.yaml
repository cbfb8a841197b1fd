relcon: 1
id: sleep-trial
artifacts:
  - {id: arms, type: evidence, path: data/arms.tsv, source: "https://site-a.example/export"}
  - {id: replication, type: evidence, path: data/replication.tsv, source: "https://site-b.example/export"}
  - id: report
    type: report
    path: index.html
    derived_from: [arms]
    shows: [{value: enrolled, label: Enrolled}, {value: dose, label: Dose}, {table: arms}]
claims:
  - id: longer-sleep
    text: Treatment lengthens sleep
    scope: {decision: criterion, release: artifact}
    supported_by: [arms, replication]
    needs: {sources: 2}
policy:
  values:
    enrolled: {from: arms, sum: patients}
    dose: {from: arms, row: treatment, column: dose, unit: mg}
  disclosure: {email: block}
