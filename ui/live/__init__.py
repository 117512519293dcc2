"""The screens that run real models."""
