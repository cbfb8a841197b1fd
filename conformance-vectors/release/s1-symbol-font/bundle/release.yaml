relcon: 1
id: accounts
artifacts:
  - {id: workbook, type: evidence, path: accounts.xlsx}
  - {id: view, type: rendered_view, path: accounts.md, renders: [workbook]}
