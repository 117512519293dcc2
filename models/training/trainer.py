"""Fitting one kind of heads to a corpus, with checkpoints that survive an interruption."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from itertools import accumulate
from operator import mul
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load_file

from models.heads import files
from models.heads.base import Heads
from models.training import scoring
from models.training.corpus import Corpus, batches, shuffled_groups
from models.training.optimiser import Optimiser
from models.training.shards import save_whole

_BATCHES_PER_STEP = 4
_FEWEST_STEPS = 16  # per epoch; a small corpus takes smaller steps to get them
_VALIDATED_AT = (0.5, 0.8, 0.9, 1.0)  # shares of the run; the best weights come late
_CHECKPOINT_SECONDS = 30
Weights = dict[str, torch.Tensor]


class Trainer:
    def __init__(self, heads: Heads, corpus: Corpus, epochs: int, seed: int, size: int) -> None:
        """`size` is the target's vocabulary's."""
        self._heads, self._corpus, self._seed, self._size = heads, corpus, seed, size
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
                scoring.loss(self._heads, batch, self._size).backward()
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
        self._heads.eval().load_state_dict(files.dequantise(stored), strict=False)
        texts = batches(
            shuffled_groups(self._corpus.validation, self._seed), self._seed, self._device
        )
        accuracy = scoring.accuracy(self._heads, texts, in_a_row=in_a_row)
        self._heads.load_state_dict(exact, strict=False)
        return accuracy

    def _keep_if_best(self) -> None:
        stored = files.quantise(self._heads.own_weights())
        in_a_row = self.accuracy_of(stored, in_a_row=True)
        if _tokens_kept(in_a_row) >= _tokens_kept(self.best_in_a_row):
            self.best, self.best_in_a_row = stored, in_a_row

    def _parts(self) -> dict[str, Weights]:
        return {"now": self._heads.own_weights(), "optimiser": self._optimiser.state}

    def _save(self, checkpoint: Path) -> None:
        parts = self._parts() | {"best": self.best}
        tensors = {
            f"{part}/{n}": t.cpu() for part, named in parts.items() for n, t in named.items()
        }
        save_whole(tensors, checkpoint, {"progress": json.dumps([self._done, self.best_in_a_row])})

    def _resume(self, checkpoint: Path) -> None:
        with suppress(FileNotFoundError, SafetensorError):  # a damaged one costs a restart
            with safe_open(checkpoint, "pt") as opened:
                self._done, accuracy = json.loads(opened.metadata()["progress"])
            self.best_in_a_row, parts = tuple(accuracy), self._parts()
            for key, tensor in load_file(checkpoint).items():
                part, _, name = key.partition("/")
                if part == "best":
                    self.best[name] = tensor.clone()
                else:
                    parts[part][name].copy_(tensor)


def _tokens_kept(accuracy: tuple[float, ...]) -> float:
    return float(sum(accumulate(accuracy, mul)))
