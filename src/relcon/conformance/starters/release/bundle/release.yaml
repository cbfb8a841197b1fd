relcon: 1
id: sample
artifacts:
  - id: survey
    type: evidence
    path: survey.csv
    source: https://panel.example/wave-1
