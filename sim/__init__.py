"""Speculative decoding and its theory, in numpy and the standard library."""
