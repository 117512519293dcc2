"""Judging someone's `verify` by what it does. `check.py` has the method."""
