"""Puts a mission around agents that know nothing of it. The kernel decides; this package only translates."""

LOG = "log.jsonl"  # its name in a mission's folder
