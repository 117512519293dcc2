"""The screens of the self-study pages."""
