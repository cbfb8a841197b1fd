"""Graphs to and from RDF, and the `shacl` validator."""
