"""Observes a bundle, and runs its lifecycle."""
