"""The table of back ends, and choosing by probing the fastest that gives a model's true logits."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import numpy as np
import torch

from models.backends.portable import TransformersNetwork
from models.cached import CachedModel, Network
from models.spec import ModelSpec, damage_explained
from sim.errors import DraftlabError
from sim.protocols import Logits

_PROBE = (1, 2, 3, 4)
_16_BIT = {"BF16": torch.bfloat16, "F16": torch.float16}


@dataclass(frozen=True)
class Backend:
    applies: Callable[[ModelSpec, str], bool]  # to this model on this device
    load: Callable[[ModelSpec, str, bool], Network | None]  # None passes it to the next back end
    target_bytes: float  # per parameter, at the peak of loading
    draft_bytes: float
    on_cpu_kernels: bool


def _precision(spec: ModelSpec) -> torch.dtype | None:
    """The 16-bit type of all the weights, if they have one."""
    if spec.source.missing:  # until the weights arrive, go by what the config says
        return next((each for each in _16_BIT.values() if each == spec.config.dtype), None)
    first, *others = {tensor.get_dtype() for tensor in spec.stored_tensors().values()} or {""}
    return None if others else _16_BIT.get(first)


def _can_pack(spec: ModelSpec, device: str) -> bool:
    # Packing to 16 bits would round the weights of a float32 checkpoint.
    if device != "cpu" or not (precision := _precision(spec)):
        return False
    try:
        from models.backends import packing
    except (ImportError, OSError):  # numba is absent, or not for this machine
        return False
    return precision in packing.KINDS and packing.works()


def _lean_applies(spec: ModelSpec, device: str) -> bool:
    config, shapes = spec.config, spec.shapes
    if not spec.source.missing:
        shapes = {name: tuple(t.get_shape()) for name, t in spec.stored_tensors().items()}
    return (
        _can_pack(spec, device)
        and config.model_type in ("llama", "qwen2")
        and config.hidden_act == "silu"
        and not getattr(config, "sliding_window", None)
        and config.rope_parameters["rope_type"] in ("default", "linear", "llama3")
        and config.rope_parameters.get("partial_rotary_factor", 1) == 1
        and shapes == spec.shapes  # the lean kernels check no bounds
    )


def _load_lean(spec: ModelSpec, device: str, exact: bool) -> Network:
    from models.backends.llama import LeanLlama

    return LeanLlama(spec, exact=exact)


def _load_swapped(spec: ModelSpec, device: str, exact: bool) -> Network | None:
    from models.backends.packing import swap_linear_layers

    network = _load_portable(spec, device, exact)
    linear = (each for each in network.model.modules() if type(each) is torch.nn.Linear)
    if sum(each.weight.numel() for each in linear) < spec.parameters / 2:
        return None  # most of its work would be left to one of torch's threads
    expected = _probe(network)
    # Some architectures reach into their linear layers, and then fail or go wrong.
    with suppress(AttributeError, RuntimeError, TypeError, ValueError):
        swap_linear_layers(network.model, _precision(spec))
        if _matches_after_rollback(network, expected):
            return network
    return None


def _load_portable(spec: ModelSpec, device: str, exact: bool) -> TransformersNetwork:
    network = TransformersNetwork(spec, device)
    if not _matches_after_rollback(network, _probe(network)):
        raise DraftlabError("uncroppable_cache", name=spec.source.name)
    return network


BACKENDS = {  # fastest first; the last takes any model
    "lean": Backend(_lean_applies, _load_lean, 2.3, 1.8, on_cpu_kernels=True),
    "swapped": Backend(_can_pack, _load_swapped, 4, 4, on_cpu_kernels=True),
    "portable": Backend(lambda spec, device: True, _load_portable, 4, 4, on_cpu_kernels=False),
}


def bytes_needed(spec: ModelSpec, device: str, *, exact: bool) -> int:
    backend = BACKENDS[next(_candidates(spec, device))]
    return int((backend.target_bytes if exact else backend.draft_bytes) * spec.parameters)


def load_network(spec: ModelSpec, device: str, *, exact: bool) -> Network:
    """A target must be `exact`. A drafter's weights may be rounded."""
    with damage_explained(spec.source.name):
        for name in _candidates(spec, device):
            if network := BACKENDS[name].load(spec, device, exact):
                _probe(network)
                network.kernels = name
                return network
    raise AssertionError("the last back end must take any model")


@contextmanager
def cores_for(*networks: Network | None) -> Iterator[None]:
    """torch's threads spin after their work, which would take cores from the CPU kernels."""
    threads = torch.get_num_threads()
    if all(BACKENDS[each.kernels].on_cpu_kernels for each in networks if each):
        torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def _candidates(spec: ModelSpec, device: str) -> Iterator[str]:
    """DRAFTLAB_KERNELS names the fastest that may be used, to compare them or to rule them out."""
    names = list(BACKENDS)
    fastest = os.environ.get("DRAFTLAB_KERNELS") or names[0]
    if fastest not in names:
        choices = ", ".join(names)
        raise DraftlabError("choice", name="DRAFTLAB_KERNELS", value=fastest, choices=choices)
    return (name for name in names[names.index(fastest) :] if BACKENDS[name].applies(spec, device))


def check_trees(network: Network, name: str) -> None:
    """Some architectures ignore the mask or positions they are given, and would verify wrongly."""
    *text, _sibling, last = _PROBE
    with suppress(RuntimeError, TypeError, ValueError):
        in_a_tree = CachedModel(network).logits(_PROBE, 3, parents=(0, 0))[-1]
        if np.allclose(in_a_tree, CachedModel(network).logits([*text, last], 1)[0], atol=1e-2):
            return
    raise DraftlabError("untrainable", name=name)


def _probe(network: Network) -> Logits:
    logits = CachedModel(network).logits(_PROBE, 2)
    if not np.isfinite(logits.max()):
        raise DraftlabError("bad_logits")
    return logits


def _matches_after_rollback(network: Network, expected: Logits) -> bool:
    model = CachedModel(network)
    model.logits((*_PROBE[:2], 0, 0), 1)
    return bool(np.allclose(model.logits(_PROBE, 2), expected, atol=1e-2))
