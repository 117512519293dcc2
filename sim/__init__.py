"""Speculative decoding and its theory, in numpy and the standard library.

Imports within this folder are relative, so that it also works alone as `draftlab.sim`.
"""

from . import theory
from .loop import decode
from .rule import verify

__all__ = ["decode", "theory", "verify"]
