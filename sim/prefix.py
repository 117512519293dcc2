"""How much of a text a cache has already read."""

from collections.abc import Sequence


def shared_length(ours: Sequence[int], theirs: Sequence[int]) -> int:
    shorter = min(len(ours), len(theirs))
    if ours[:shorter] == theirs[:shorter]:  # the usual case, without a loop in Python
        return shorter
    return next((i for i in range(shorter) if ours[i] != theirs[i]), shorter)
