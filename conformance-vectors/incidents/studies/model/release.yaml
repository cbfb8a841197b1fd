relcon: 1
id: classifier-card
artifacts:
  - id: metrics
    type: evidence
    path: metrics.json
    mode: {exposure: open_remote, mutability: bounded_write, replay: trace_only, origin: live}
  - id: card
    type: report
    path: README.md
    derived_from: [metrics]
    shows: [{value: accuracy, label: Accuracy}]
  - {id: badge, type: rendered_view, path: badge.svg, renders: [card], shows: [{value: accuracy, label: accuracy}]}
  - {id: settings, type: asset, path: train.toml}
policy:
  values:
    accuracy: {from: metrics, pointer: /test/accuracy}
