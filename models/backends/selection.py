"""Choosing, by probing, the fastest kernels that give a model's true logits."""

import os
from contextlib import suppress

import numpy as np
import torch
from safetensors import safe_open

from models import hub
from models.backends.portable import TransformersNetwork
from models.cached import CachedModel, Network
from models.spec import ModelSpec, damage_explained
from sim.errors import DraftlabError
from sim.protocols import Logits

KERNELS = ("lean", "swapped", "portable")  # fastest first
_PROBE = (1, 2, 3, 4)


def kernels_for(spec: ModelSpec, device: str) -> str:
    """DRAFTLAB_KERNELS names the fastest that may be used, to compare them or to rule them out."""
    allowed = os.environ.get("DRAFTLAB_KERNELS") or KERNELS[0]
    if allowed not in KERNELS:
        raise DraftlabError(
            "choice", name="DRAFTLAB_KERNELS", value=allowed, choices=", ".join(KERNELS)
        )
    is_16_bit, as_expected = _stored(spec)
    # Packing to 16 bits would round the weights of a float32 checkpoint.
    if allowed == "portable" or device != "cpu" or not is_16_bit:
        return "portable"
    try:
        from models.backends import linear, llama
    except ImportError:  # numba is installed on x86 only
        return "portable"
    if not linear.works():
        return "portable"
    # The lean kernels check no bounds, so they get nothing but the shapes they were written for.
    lean = allowed == "lean" and as_expected and llama.supports(spec.config)
    return "lean" if lean else "swapped"


def bytes_needed(spec: ModelSpec, device: str, *, exact: bool) -> int:
    if kernels_for(spec, device) != "lean":
        return 4 * spec.parameters
    return int((2.3 if exact else 3.5) * spec.parameters)


def load_network(spec: ModelSpec, device: str, *, exact: bool) -> Network:
    """A target must be `exact`. A drafter's weights may be rounded."""
    with damage_explained(spec.source.name):
        kernels = kernels_for(spec, device)
        if kernels == "lean":
            from models.backends.llama import LeanLlama

            files = hub.weight_files(spec.source.folder)
            lean = LeanLlama(spec.config, files, exact=exact)
            _probe(lean)
            return lean
        network = TransformersNetwork(spec, device)
        expected = _probe(network)
        if not _gives_after_a_rejection(network, expected):
            raise DraftlabError("uncroppable_cache", name=spec.source.name)
        if kernels == "portable" or _swapped(network, expected):
            return network
        del network
        return TransformersNetwork(spec, device)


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


def _swapped(network: TransformersNetwork, expected: Logits) -> bool:
    from models.backends.swap import swap_linear_layers

    # Some architectures reach into their linear layers, and then fail or go wrong.
    with suppress(AttributeError, RuntimeError, TypeError):
        swap_linear_layers(network.model)
        network.kernels = "swapped"
        return _gives_after_a_rejection(network, expected)
    return False


def _gives_after_a_rejection(network: Network, expected: Logits) -> bool:
    model = CachedModel(network)
    model.logits((*_PROBE[:2], 0, 0), 1)
    return bool(np.allclose(model.logits(_PROBE, 2), expected, atol=1e-2))


def _stored(spec: ModelSpec) -> tuple[bool, bool]:
    """Whether the checkpoint is 16-bit, and whether it has just the tensors that are expected."""
    if spec.source.missing:  # until the weights arrive, go by what the config says
        return spec.config.dtype in (torch.bfloat16, torch.float16), True
    types, shapes = set(), {}
    with damage_explained(spec.source.name):
        for file in hub.weight_files(spec.source.folder):
            with safe_open(file, "pt") as tensors:
                for name in tensors.keys():  # noqa: SIM118 (not a dict)
                    types.add(tensors.get_slice(name).get_dtype())
                    shapes[name] = tuple(tensors.get_slice(name).get_shape())
    return types <= {"BF16", "F16"}, shapes == spec.shapes
