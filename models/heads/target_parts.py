"""What heads need from the target's checkpoint, read without loading the model."""

import hashlib
from collections.abc import Callable, Sequence

import torch

from models.heads.base import Floats, TargetRows
from models.spec import ModelSpec, damage_explained
from sim import limits
from sim.errors import DraftlabError

_VALUES_SAMPLED = 64


def check_suitable(target: ModelSpec) -> None:
    """Heads need a pass under our own mask, which would override a sliding window."""
    longest_text = limits.PROMPT_TOKENS + limits.NEW_TOKENS.high + limits.WINDOW.high
    sliding = getattr(target.config, "sliding_window", None) or longest_text
    if sliding < longest_text or not target.model_class._supports_attention_backend:
        raise DraftlabError("untrainable", name=target.source.name)


def fingerprint(target: ModelSpec) -> str:
    """Of a few values from every tensor, so that renaming or resharding a model changes nothing."""
    samples = []
    with damage_explained(target.source.name):
        for tensor in target.stored_tensors().values():
            values = (tensor[:1] if tensor.get_shape() else tensor[...]).flatten()
            samples.append(values[:_VALUES_SAMPLED].float().numpy().tobytes())
    return hashlib.sha256(b"".join(sorted(samples))).hexdigest()[:16]


def rows(target: ModelSpec) -> TargetRows:
    def reader(table: torch.Tensor) -> Callable[[Sequence[int]], Floats]:
        return lambda tokens: table.index_select(0, torch.tensor(tokens)).float().numpy()

    return TargetRows(*map(reader, embeddings_and_head(target)))


def embeddings_and_head(target: ModelSpec) -> tuple[torch.Tensor, torch.Tensor]:
    with torch.device("meta"):
        model = target.model_class(target.config)
    stored = target.stored_tensors()

    def read(module: torch.nn.Module) -> torch.Tensor:
        for name, weight in model.named_parameters(remove_duplicate=False):
            for key in (name, name.removeprefix(f"{model.base_model_prefix}.")):
                if weight is module.weight and key in stored:
                    return torch.as_tensor(stored[key][...])
        raise DraftlabError("untrainable", name=target.source.name)

    return read(model.get_input_embeddings()), read(model.get_output_embeddings())
