"""The one decoder layer that EAGLE and DSpark put on top of the target."""

import torch
from torch import Tensor, nn

from models.training.heads.base import Heads, rms_norm, zero_linear

_ATTENTION_HEADS = 8


class Layer(nn.Module):
    """Attention fades with distance (ALiBi), so that training on short texts serves long ones."""

    slopes: Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        inner, wide = _ATTENTION_HEADS * min(64, width // 4), width * 4 // 3
        self.query = nn.Linear(width, inner, bias=False)
        self.key_and_value = nn.Linear(width, 2 * inner, bias=False)
        self.mix = zero_linear(inner, width)
        self.gate_and_up = nn.Linear(width, 2 * wide, bias=False)
        self.down = zero_linear(wide, width)
        slopes = 2.0 ** -torch.linspace(1, 10, _ATTENTION_HEADS)
        self.register_buffer("slopes", slopes[:, None, None])

    def project_kv(self, x: Tensor) -> Tensor:
        kv: Tensor = self.key_and_value(rms_norm(x))
        return kv

    def forward(self, x: Tensor, kv: Tensor, distances: Tensor) -> Tensor:
        """`distances` is (text, row of x, row of kv), and infinite where a row may not look."""
        query, keys, values = (
            part.unflatten(-1, (_ATTENTION_HEADS, -1)).transpose(1, 2)
            for part in (self.query(rms_norm(x)), *kv.chunk(2, -1))
        )
        scores = query * query.shape[-1] ** -0.5 @ keys.mT - self.slopes * distances[:, None]
        mixed = scores.softmax(-1) @ values
        x = x + self.mix(mixed.transpose(1, 2).flatten(2))
        gate, up = self.gate_and_up(rms_norm(x)).chunk(2, -1)
        result: Tensor = x + self.down(nn.functional.silu(gate) * up)
        return result


class LayerHeads(Heads):
    """Heads that read the text as pairs: the target's state, and the token that came next."""

    def __init__(self, width: int, draft_vocabulary: int) -> None:
        super().__init__(width, draft_vocabulary)
        self.fuse = nn.Linear(2 * width, width)
        self.layer = Layer(width)

    def paired(self, states: Tensor, next_tokens: Tensor) -> Tensor:
        pairs: Tensor = self.fuse(torch.cat([states, self.embedded(next_tokens)], -1))
        return pairs

    def prefill(self, states: Tensor, tokens: Tensor) -> tuple[Tensor, Tensor]:
        pairs = self.paired(states[:, :-1], tokens[:, 1:])
        return pairs, self.layer.project_kv(pairs)


def distances_from(anchors: Tensor, kv: Tensor) -> Tensor:
    distances = anchors[..., None] - torch.arange(kv.shape[1], device=anchors.device)
    return torch.where(distances < 0, torch.inf, distances)
