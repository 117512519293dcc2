"""Training drafter heads on text that the target writes itself. docs/drafters.md has the method."""
