"""The SPARQL back end: rules as SPARQL 1.1 queries. `queries` is the way in."""
