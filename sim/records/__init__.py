"""Saved runs, timings and their file formats."""
