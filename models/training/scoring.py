"""How wrong the heads' guesses are, and how often they are right."""

from collections.abc import Iterable, Iterator

import torch
from torch import Tensor
from torch.nn import functional

from models.heads.base import POSITIONS
from models.training.batched import fastest_precision
from models.training.corpus import Batch
from models.training.heads.base import Heads, Prediction, TrainingBatch, at

# Sharper than the target's own odds, so that a head's confidence says how often greedy keeps it.
_LABEL_TEMPERATURE = 0.6
_STATE_WEIGHT = 8.0  # a whole state says far more than one token, which counts when data is scarce


def loss(heads: Heads, batch: Batch) -> Tensor:
    """Summed over positions, so each weighs as much as its share of the anchors."""
    states = heads.standardised(batch.states)
    column = heads.vocabulary.new_full((len(heads.embeddings),), -1)  # -1: cannot be drafted
    column[heads.vocabulary] = torch.arange(len(heads.vocabulary), device=column.device)
    total = states.new_zeros(())
    for prediction, places in _predictions(heads, batch, states):
        choices = at(batch.choices, places)
        columns = column[choices]
        odds = (at(batch.scores, places) / _LABEL_TEMPERATURE).softmax(-1) * (columns >= 0)
        each = -(odds * prediction.logits.log_softmax(-1).gather(-1, columns.clamp(0))).sum(-1)
        predicted, true = prediction.states.float(), at(states, places)
        state_error = functional.smooth_l1_loss(predicted, true, reduction="none")
        each = each + _STATE_WEIGHT * state_error.mean(-1)
        if prediction.confidence is not None:
            right = (_first_choices(heads, prediction) == choices[..., 0]).float()
            each = each + functional.binary_cross_entropy_with_logits(
                prediction.confidence.float(), right, reduction="none"
            )
        total = total + (each * (places < batch.ends)).sum()
    return total / batch.anchors.numel()


@torch.no_grad()
def accuracy(heads: Heads, batches: Iterable[Batch], *, in_a_row: bool) -> tuple[float, ...]:
    """By position: how often the first choice is the target's. See `HeadsCard`."""
    right, asked = [0] * POSITIONS, [0] * POSITIONS
    for batch in batches:
        counted = torch.ones_like(batch.anchors, dtype=torch.bool)
        predictions = _predictions(heads, batch, heads.standardised(batch.states))
        for position, (prediction, places) in enumerate(predictions):
            guessed = _first_choices(heads, prediction)
            counted &= places < batch.ends
            asked[position] += int(counted.sum())
            right[position] += int((counted & (guessed == at(batch.choices, places)[..., 0])).sum())
            if in_a_row:
                counted &= guessed == at(batch.tokens, places + 1)
    return tuple(round(hits / max(count, 1), 4) for hits, count in zip(right, asked, strict=True))


def _predictions(heads: Heads, batch: Batch, states: Tensor) -> Iterator[tuple[Prediction, Tensor]]:
    """Each with the places at which the target gave the right answers."""
    device = states.device.type
    with torch.autocast(device, torch.bfloat16, fastest_precision(device) == torch.bfloat16):
        predictions = heads.training_forward(TrainingBatch(states, batch.tokens, batch.anchors))
    for position, prediction in enumerate(predictions):
        yield prediction, batch.anchors[:, : prediction.states.shape[1]] + position + 1


def _first_choices(heads: Heads, prediction: Prediction) -> Tensor:
    return heads.vocabulary[prediction.logits.argmax(-1)]
