"""A few short passes that show whether a network gives its model's true logits."""

from contextlib import suppress

import numpy as np

from models.cached import CachedModel, Network
from sim.errors import DraftlabError
from sim.protocols import Logits

_PROBE = (1, 2, 3, 4)


def probe(network: Network) -> Logits:
    logits = CachedModel(network).logits(_PROBE, 2)
    if not np.isfinite(logits.max()):
        raise DraftlabError("bad_logits")
    return logits


def matches_after_rollback(network: Network, expected: Logits) -> bool:
    model = CachedModel(network)
    model.logits((*_PROBE[:2], 0, 0), 1)
    return bool(np.allclose(model.logits(_PROBE, 2), expected, atol=1e-2))


def check_trees(network: Network, name: str) -> None:
    """Some architectures ignore the mask or positions they are given, and would verify wrongly."""
    *text, _sibling, last = _PROBE
    with suppress(RuntimeError, TypeError, ValueError):
        in_a_tree = CachedModel(network).logits(_PROBE, 3, parents=(0, 0))[-1]
        if np.allclose(in_a_tree, CachedModel(network).logits([*text, last], 1)[0], atol=1e-2):
            return
    raise DraftlabError("untrainable", name=name)
