"""Observes a mission log, and enforces its rules before the fact."""
