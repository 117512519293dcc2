"""Real models for the loop in `sim`. Importing this package does not import torch."""
