"""Compares the `release` profile with baselines and with ablations of itself, on a folder of incidents."""
