"""Drafters that are small heads on the target. docs/drafters.md compares them with the papers."""
