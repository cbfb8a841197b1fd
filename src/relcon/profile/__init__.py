"""Loads a profile's shapes and rules, and keeps their compiled form."""
