"""Conformance vectors and the evaluation built on them."""
