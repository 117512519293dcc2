"""What all heads share in training: the target's embeddings and output head, which stay frozen."""

import math
from typing import ClassVar, NamedTuple

import torch
from torch import Tensor, nn

from models.heads.base import EPSILON


class TrainingBatch(NamedTuple):
    """Texts to train on. At an anchor, the target has read that token and written the next."""

    states: Tensor  # (text, position, width), standardised
    tokens: Tensor  # (text, position)
    anchors: Tensor  # (text, anchor), in random order


class Prediction(NamedTuple):
    """The heads' output for one position ahead, from the first few anchors."""

    states: Tensor  # what the target's own state should turn out to be
    logits: Tensor
    confidence: Tensor | None = None  # log-odds that the first choice is right


class Heads(nn.Module):
    # The share of anchors that each position trains on. Later ones matter less, and cost the same.
    shares: ClassVar[tuple[float, ...]]
    epochs: ClassVar[int]  # of training, by default
    starts_from: ClassVar[str | None] = None  # the kind whose trained weights it begins with
    vocabulary: Tensor  # the ids that can be drafted
    mean: Tensor
    spread: Tensor

    def __init__(self, width: int, draft_vocabulary: int) -> None:
        super().__init__()
        self.register_buffer("vocabulary", torch.zeros(draft_vocabulary, dtype=torch.long))
        self.register_buffer("mean", torch.zeros(width))
        self.register_buffer("spread", torch.ones(width))
        self.sharpness = nn.Parameter(torch.ones(1))

    def training_forward(self, batch: TrainingBatch) -> list[Prediction]:
        """Guess each position from many anchors at once, told the true tokens before it."""
        raise NotImplementedError

    def tie_to_target(self, embeddings: Tensor, head: Tensor) -> None:
        """Share its embeddings, and the rows of its output head that can be drafted."""
        self.embeddings = nn.Buffer(embeddings, persistent=False)
        mean = embeddings[self.vocabulary].float().mean(0)
        self._mean_embedding = nn.Buffer(mean, persistent=False)
        rows = head[self.vocabulary].float()
        rows -= rows.mean(0)  # the same softmax from smaller logits, which bfloat16 holds better
        self.lm_head = nn.Linear(rows.shape[1], len(rows), device="meta")
        self.lm_head.weight = nn.Parameter(rows * self.spread, requires_grad=False)
        self.lm_head.bias = nn.Parameter(rows @ self.mean, requires_grad=False)

    def own_weights(self) -> dict[str, Tensor]:
        return {k: v for k, v in self.state_dict().items() if not k.startswith("lm_head")}

    def standardised(self, states: Tensor) -> Tensor:
        return (states - self.mean) / self.spread

    def embedded(self, tokens: Tensor) -> Tensor:
        return rms_norm(self.embeddings[tokens].float() - self._mean_embedding)

    def logits(self, states: Tensor) -> Tensor:
        logits: Tensor = self.lm_head(states * self.sharpness)
        return logits

    def predict(self, states: Tensor) -> Prediction:
        return Prediction(states, self.logits(states))

    def anchors_for(self, position: int, batch: TrainingBatch) -> Tensor:
        share = self.shares[position] if self.training else 1
        return batch.anchors[:, : math.ceil(share * batch.anchors.shape[1])]


def rms_norm(x: Tensor) -> Tensor:
    return nn.functional.rms_norm(x, x.shape[-1:], eps=EPSILON)


def at(values: Tensor, places: Tensor) -> Tensor:
    """Each text's values at its own places. One past the end gives the last, and is not scored."""
    texts = torch.arange(len(values), device=values.device)[:, None]
    return values[texts, places.clamp(max=values.shape[1] - 1)]


def bottleneck(width: int, inner: int) -> nn.Sequential:
    """A correction to add to a state. It starts at zero."""
    return nn.Sequential(nn.Linear(width, inner), nn.SiLU(), zero_linear(inner, width))


def zero_linear(inputs: int, outputs: int) -> nn.Linear:
    linear = nn.Linear(inputs, outputs, bias=False)
    nn.init.zeros_(linear.weight)
    return linear
