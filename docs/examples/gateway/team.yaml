relcon: 1
mission: invoices
objective: Pay July's invoices
root: operator
owner: lead
actors:
  clerk:
    relation: execution
    tools:
      read_file: {limits: {path: {under: [work/]}}}
      pay: {limits: {amount: {min: 0, max: 100, total: 250}, currency: {in: [EUR]}}, calls: 20}
      send_mail: {limits: {to: {matches: '[\w.+-]+@example\.org'}}, approval: true}
