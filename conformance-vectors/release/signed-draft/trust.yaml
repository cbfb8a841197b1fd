relcon: 1
signers:
  - {id: ci, key: ci.pub, roles: [releaser]}
  - {id: ann, key: ann.pub, roles: [reviewer]}
  - {id: bob, key: bob.pub, roles: [reviewer, manager], scope: {decision: option, release: release}}
