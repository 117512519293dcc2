"""Fitting one kind of heads to a corpus, with checkpoints that survive an interruption."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file

from models.training import scoring
from models.training.corpus import Corpus, batches, shuffled_groups
from models.training.heads.base import Heads
from models.training.optimiser import Optimiser
from models.training.rounding import dequantise, quantise

_BATCHES_PER_STEP = 4
_FEWEST_STEPS = 16  # per epoch; a small corpus takes smaller steps to get them
_VALIDATED_AT = (0.5, 0.8, 0.9, 1.0)  # shares of the run; the best weights come late
_CHECKPOINT_SECONDS = 30
Weights = dict[str, torch.Tensor]


class Trainer:
    def __init__(self, heads: Heads, corpus: Corpus, epochs: int, seed: int) -> None:
        self._heads, self._corpus, self._seed = heads, corpus, seed
        self._device = str(heads.mean.device)
        self._optimiser = Optimiser(heads)
        groups = [
            g for epoch in range(epochs) for g in shuffled_groups(corpus.training, seed + epoch)
        ]
        per_step = min(_BATCHES_PER_STEP, max(len(groups) // epochs // _FEWEST_STEPS, 1))
        self._steps = [groups[at : at + per_step] for at in range(0, len(groups), per_step)]
        self._done = 0
        self.best: Weights = {}  # in the form that is stored
        self.best_in_a_row: tuple[float, ...] = ()

    def fit(self, checkpoint: Path, progress: Callable[[int, int], None]) -> None:
        """`progress` gets (steps done, steps in all) and may raise."""
        self._resume(checkpoint)
        total, saved = len(self._steps), time.monotonic()
        validated = {max(round(share * total), 1) for share in _VALIDATED_AT}
        while self._done < total:
            progress(self._done, total)
            self._heads.train()
            for batch in batches(self._steps[self._done], self._seed + self._done, self._device):
                scoring.loss(self._heads, batch).backward()
            self._optimiser.step(self._done, total)
            self._done += 1
            if self._done in validated:
                self._keep_if_best()
            if self._done == total or time.monotonic() - saved >= _CHECKPOINT_SECONDS:
                self._save(checkpoint)
                saved = time.monotonic()
        progress(total, total)

    def accuracy_of(self, stored: Weights, *, in_a_row: bool) -> tuple[float, ...]:
        """On the validation split, with the weights rounded as they are stored."""
        exact = {name: weight.clone() for name, weight in self._heads.own_weights().items()}
        self._heads.eval().load_state_dict(dequantise(stored), strict=False)
        groups = shuffled_groups(self._corpus.validation, self._seed)
        validation = batches(groups, self._seed, self._device)
        accuracy = scoring.accuracy(self._heads, validation, in_a_row=in_a_row)
        self._heads.load_state_dict(exact, strict=False)
        return accuracy

    def _keep_if_best(self) -> None:
        stored = quantise(self._heads.own_weights())
        in_a_row = self.accuracy_of(stored, in_a_row=True)
        if _tokens_kept(in_a_row) >= _tokens_kept(self.best_in_a_row):
            self.best, self.best_in_a_row = stored, in_a_row

    def _parts(self) -> dict[str, Weights]:
        return {"now": self._heads.own_weights(), "optimiser": self._optimiser.state}

    def _save(self, checkpoint: Path) -> None:
        parts = (self._parts() | {"best": self.best}).items()
        tensors = {f"{part}/{n}": t.cpu() for part, named in parts for n, t in named.items()}
        save_file(tensors, checkpoint, {"progress": json.dumps([self._done, self.best_in_a_row])})

    def _resume(self, checkpoint: Path) -> None:
        """A checkpoint that is absent or damaged means starting afresh."""
        with suppress(FileNotFoundError, SafetensorError), safe_open(checkpoint, "pt") as saved:
            self._done, accuracy = json.loads(saved.metadata()["progress"])
            self.best_in_a_row, parts = tuple(accuracy), self._parts()
            for key in saved.offset_keys():
                part, _, name = key.partition("/")
                if part == "best":
                    self.best[name] = saved.get_tensor(key).clone()
                else:
                    parts[part][name].copy_(saved.get_tensor(key))


def _tokens_kept(accuracy: tuple[float, ...]) -> float:
    return float(torch.tensor(accuracy, dtype=torch.float64).cumprod(0).sum())
