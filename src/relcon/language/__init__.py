"""The rule language: grammar, type checker, and its Python and SPARQL back ends."""
