"""Drafters that are small heads on the target. docs/drafters.md compares them with the papers.

They draft in numpy. Only files.py and target_parts.py, which read them from a disk, need torch.
"""
