"""Keeps many releases and missions in a triple store, to query them and to try new rules on them."""
