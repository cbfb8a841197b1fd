"""The `shacl` validator, which runs a profile on pySHACL, and a profile as one SHACL file."""
