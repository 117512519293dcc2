"""Heads as safetensors files."""

from functools import partial
from pathlib import Path

import numpy as np
from safetensors import SafetensorError
from safetensors.numpy import load_file

from models import heads_store
from models.heads import target_parts
from models.heads.base import DraftCache, Heads, Pack
from models.heads.kinds import KINDS
from models.spec import ModelSpec
from sim.drafters.guesses import likeliest
from sim.errors import DraftlabError


def locate(drafter: str, target: ModelSpec) -> Path:
    target_parts.check_suitable(target)
    fingerprint = None if target.source.missing else target_parts.fingerprint(target)
    return heads_store.find_heads(drafter, target.source.name, fingerprint)


def load(drafter: str, target: ModelSpec, pack: Pack) -> Heads:
    """They draft once, which warms them up and shows that their shapes fit."""
    file, rows = locate(drafter, target), target_parts.rows(target)
    try:
        stored = load_file(file)
        if stored["vocabulary"].min() < 0 or not all(np.isfinite(w).all() for w in stored.values()):
            raise ValueError(file)
        heads = KINDS[drafter](stored, rows, pack)
        heads.guess([heads.mean], [0, 0], DraftCache(), partial(likeliest, count=12))
    except (SafetensorError, OSError, LookupError, TypeError, ValueError) as error:
        raise DraftlabError("heads_damaged", path=file) from error
    return heads
