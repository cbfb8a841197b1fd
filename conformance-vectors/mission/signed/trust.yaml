relcon: 1
signers:
  - {id: operator, key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIKLDCTQPK3E956Ir2KnIbjLulsoNSOWK+y7gzOPkQrk0"}
  - {id: lead, key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIDFm6gDbI21GHYHnqfi+LdVevM60VIQbFk5wugzY4bDW"}
  - {id: checker, key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIHJcv9fT5oY0vJ3dc1KF2A9aiu4MeKEdJk4pcTDGj2/A"}
  - {id: closer, key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAIF60DUXyeA/Ke/dJSb2OkfuuYhrKZbzcQ5lJ+SX5NcTj"}
  - {id: scout, key: "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAICZiBi7u7rfcRGBzpmeL2Br6n+q6wbClr92xI2LomGWr"}
root_owners: [operator]
