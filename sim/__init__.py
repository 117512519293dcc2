"""Speculative decoding and its theory, in numpy and the standard library.

Imports within this folder are relative, so that it also works alone as `draftlab.sim`.
"""

from . import theory
from .checker.check import check_rule
from .loop import decode
from .rule import draw, verify
from .table import Table

__all__ = ["Table", "check_rule", "decode", "draw", "theory", "verify"]
