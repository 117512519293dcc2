"""Speculation on a busy server: the roofline, and what a log means."""
