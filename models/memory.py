"""Whether models, and the lanes that run on them, fit in the memory that is free."""

from models import device
from models.backends.selection import bytes_needed
from models.spec import ModelSpec
from sim.errors import DraftlabError

_WORKING_BYTES = 300_000_000  # activations, and scratch space while loading
_GRAPH_BYTES = 1_000_000_000  # the captured passes, and the cache that they share
_USUAL_TOKENS = 128  # a short prompt and its answer


def check_loading(target: ModelSpec, draft: ModelSpec | None, where: str) -> None:
    """With room for a usual race. `draft` is None if it has no weights of its own."""
    sizes = [bytes_needed(target, where, exact=True)]
    sizes += [bytes_needed(draft, where, exact=False)] if draft else []
    # The plain lane, the speculative one, and the chat template's opening, which both start from.
    caches = 3 * target.cache_bytes(_USUAL_TOKENS)
    caches += 2 * draft.cache_bytes(_USUAL_TOKENS) if draft else 0
    needs = {"cpu": sum(sizes) + caches}  # Apple's GPU shares this memory
    if where == "cuda":  # each model passes through the host's memory on its way
        needs = {"cuda": sum(sizes) + caches + _GRAPH_BYTES, "cpu": max(sizes)}
    for place, size in needs.items():
        code = "too_little_memory" if place == "cpu" else "too_little_gpu_memory"
        _check(size + _WORKING_BYTES, place, code)


def check_lanes(caches: list[int], where: str) -> None:
    """`caches` has the bytes of each. One that grows is held twice while it is copied."""
    _check(sum(caches) + max(caches), where, "too_long_for_memory")


def _check(needed: int, where: str, code: str) -> None:
    if needed > (free := max(device.free_bytes(where), 0)):
        raise DraftlabError(code, needed=needed / 1e9, free=free / 1e9)
