"""The `draftlab` command."""
