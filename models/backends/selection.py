"""The table of back ends, and choosing by probing the fastest that gives a model's true logits."""

import gc
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass

import torch

from models.backends.portable import TransformersNetwork
from models.backends.probes import matches_after_rollback, probe
from models.backends.static.network import StaticLlama
from models.cached import Network
from models.device import failures_explained
from models.fallback import DEVICE_FAULTS, Fallback
from models.heads.base import Pack
from models.spec import ModelSpec, damage_explained
from sim.errors import DraftlabError
from sim.protocols import Logits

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
    if device != "cpu" or not (precision := _precision(spec)) or not _kernels_work():
        return False
    from models.backends import packing

    return precision in packing.KINDS


def _kernels_work() -> bool:
    try:
        from models.backends import packing
    except (ImportError, OSError):  # numba is absent, or not for this machine
        return False
    return packing.works()


def _is_like_llama(spec: ModelSpec) -> bool:
    config = spec.config
    return (
        config.model_type in ("llama", "qwen2")
        and config.hidden_act == "silu"
        and not getattr(config, "sliding_window", None)
        and config.rope_parameters["rope_type"] in ("default", "linear", "llama3")
        and config.rope_parameters.get("partial_rotary_factor", 1) == 1
    )


def _lean_applies(spec: ModelSpec, device: str) -> bool:
    shapes = spec.shapes
    if not spec.source.missing:
        shapes = {name: tuple(t.get_shape()) for name, t in spec.stored_tensors().items()}
    # The lean kernels check no bounds.
    return _can_pack(spec, device) and _is_like_llama(spec) and shapes == spec.shapes


def _load_lean(spec: ModelSpec, device: str, exact: bool) -> Network:
    from models.backends.llama import LeanLlama

    return LeanLlama(spec, exact=exact)


def _load_swapped(spec: ModelSpec, device: str, exact: bool) -> Network | None:
    from models.backends.packing import swap_linear_layers

    network, expected = _plain(spec)
    linear = (each for each in network.model.modules() if type(each) is torch.nn.Linear)
    precision = _precision(spec)
    if not precision or sum(each.weight.numel() for each in linear) < spec.parameters / 2:
        return None  # most of its work would be left to one of torch's threads
    # Some architectures reach into their linear layers, and then fail or go wrong.
    with suppress(AttributeError, RuntimeError, TypeError, ValueError):
        swap_linear_layers(network.model, precision)
        if matches_after_rollback(network, expected):
            return network
    return None


def _load_static(spec: ModelSpec, device: str, exact: bool) -> Network:
    plain, expected = _plain(spec)
    with failures_explained(device):
        return _checked(StaticLlama(plain.model, device), expected)


def _load_portable(spec: ModelSpec, device: str, exact: bool) -> Network:
    plain, expected = _plain(spec)
    with failures_explained(device):
        return _checked(plain.moved_to(device), expected)


def _plain(spec: ModelSpec) -> tuple[TransformersNetwork, Logits]:
    """transformers' own pass on the CPU, and its logits, which the others must match."""
    network = TransformersNetwork(spec)
    if not matches_after_rollback(network, expected := probe(network)):
        raise DraftlabError("uncroppable_cache", name=spec.source.name)
    return network, expected


def _checked(network: Network, expected: Logits) -> Network:
    if not matches_after_rollback(network, expected):
        raise DraftlabError("wrong_results", device=network.device)
    return network


BACKENDS = {  # fastest first; the last takes any model
    "lean": Backend(_lean_applies, _load_lean, 2.3, 1.8, on_cpu_kernels=True),
    "swapped": Backend(_can_pack, _load_swapped, 4, 4, on_cpu_kernels=True),
    "static": Backend(
        lambda spec, _: _is_like_llama(spec), _load_static, 4.2, 4.2, on_cpu_kernels=False
    ),
    "portable": Backend(lambda spec, device: True, _load_portable, 4, 4, on_cpu_kernels=False),
}


def bytes_needed(spec: ModelSpec, device: str, *, exact: bool) -> int:
    backend = BACKENDS[next(_candidates(spec, device))]
    return int((backend.target_bytes if exact else backend.draft_bytes) * spec.parameters)


def load_network(spec: ModelSpec, device: str, *, exact: bool) -> tuple[Network, list[Fallback]]:
    """A target must be `exact`. A drafter's weights may be rounded."""
    fallbacks: list[Fallback] = []
    with damage_explained(spec.source.name):
        names = list(_candidates(spec, device))
        for name in names:
            try:
                if network := BACKENDS[name].load(spec, device, exact):
                    probe(network)
                    network.kernels = name
                    return network, fallbacks
            except DraftlabError as error:
                if error.code not in DEVICE_FAULTS or name == names[-1]:
                    raise
                fallbacks.append(Fallback.after(error, "slower_kernels"))
            gc.collect()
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


def pack_for_heads() -> Pack:
    """Heads draft on the CPU, also beside a target on a GPU."""
    if not (BACKENDS[_allowed()[0]].on_cpu_kernels and _kernels_work()):
        return lambda matrix: lambda rows: rows @ matrix.T
    from models.backends.packing import rounded_product

    return rounded_product


def _candidates(spec: ModelSpec, device: str) -> Iterator[str]:
    return (name for name in _allowed() if BACKENDS[name].applies(spec, device))


def _allowed() -> list[str]:
    """DRAFTLAB_KERNELS names the fastest that may be used, to compare them or to rule them out."""
    names = list(BACKENDS)
    fastest = os.environ.get("DRAFTLAB_KERNELS") or names[0]
    if fastest not in names:
        choices = ", ".join(names)
        raise DraftlabError("choice", name="DRAFTLAB_KERNELS", value=fastest, choices=choices)
    return names[names.index(fastest) :]
