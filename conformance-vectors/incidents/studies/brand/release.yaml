relcon: 1
id: brand-visibility
artifacts:
  - {id: crawl, type: evidence, path: 抓取.csv, mode: {origin: live}}
  - id: report
    type: report
    path: 报告.md
    derived_from: [crawl]
    shows: [{value: score, label: 总分}, {decision: visible}]
claims:
  - id: cited
    text: 品牌已被三个平台引用
    scope: {decision: criterion, release: artifact}
    supported_by: [crawl]
    needs: {origin: live}
actions:
  - {id: faq, text: 补充常见问题页面, scope: {decision: criterion, release: artifact}, authorized_by: [cited]}
policy:
  values:
    score: {from: crawl, sum: 得分}
  decisions:
    visible: {value: score, pass_if: ">= 70", declared: fail, labels: {pass: [通过], fail: [未通过]}}
  domain:
    allow: [consumer]
    vocabularies: {consumer: [复购], batteries: [GWh, 正极]}
