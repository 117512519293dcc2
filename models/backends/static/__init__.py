"""Llama-style models in plain torch, with fixed buffers that a GPU can replay passes on."""
