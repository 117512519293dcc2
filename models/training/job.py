"""`draftlab train`, from an empty folder to stored heads."""

import datetime
import hashlib
import shutil
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError
from safetensors.torch import load_file, save_file

from models import device, heads_store
from models.folders import data_folder
from models.heads import files, target_parts
from models.spec import ModelSpec
from models.training import shards
from models.training.batched import fastest_precision
from models.training.corpus import Corpus, answer_length
from models.training.heads.base import Heads
from models.training.heads.kinds import MODULES
from models.training.rounding import dequantise
from models.training.trainer import Trainer
from sim.errors import DraftlabError
from sim.records.heads_card import CARD_FORMAT, METADATA_KEY, HeadsCard, TrainingRecipe, read_card

STARTS_FROM = {name: kind.starts_from for name, kind in MODULES.items() if kind.starts_from}
_DRAFT_VOCABULARY = 8192
_SEED = 0
Progress = Callable[[int, int], None]  # (done, in all); it may raise


class TrainingJob:
    def __init__(
        self,
        target: ModelSpec,
        device_name: str,
        tokens: int,
        held_out: Sequence[str],
        *,
        further: bool = False,
    ) -> None:
        """`further` begins with the heads that are in use, shipped or the user's own."""
        target_parts.check_suitable(target)
        self._target, self._device = target, device_name
        self._tokens, self._held_out, self._further = tokens, held_out, further
        self._fingerprint = target_parts.fingerprint(target)
        self.folder = data_folder() / "training" / self._fingerprint

    def write_texts(self, progress: Progress) -> None:
        with self._writing():
            self.folder.mkdir(parents=True, exist_ok=True)
            _, done = shards.written(self.folder, self._target, self._tokens)
            # Each token's state, and a third more for the template and the padding.
            needed = 2.8 * self._target.config.hidden_size * (self._tokens - done)
            if needed > (free := shutil.disk_usage(self.folder).free):
                raise DraftlabError("training_disk", needed=needed / 1e9, free=free / 1e9)
            shards.write_shards(self._target, self._device, self.folder, self._tokens, progress)

    def check(self, drafter: str) -> None:
        """Before hours of writing."""
        if self._further:
            files.locate(drafter, self._target)

    def has(self, drafter: str) -> bool:
        return self._stored(drafter).exists()

    def train(self, drafter: str, epochs: int | None, progress: Progress) -> tuple[HeadsCard, Path]:
        corpus, heads = self._corpus, self._initial_heads(drafter)
        recipe = TrainingRecipe(
            written_tokens=shards.written(self.folder, self._target, self._tokens)[1],
            training_tokens=answer_length(corpus.training),
            validation_tokens=answer_length(corpus.validation),
            held_out_prompts=len(self._held_out),
            epochs=epochs or heads.epochs,
            draft_vocabulary=len(heads.vocabulary),
            starts_from=drafter if self._further else heads.starts_from,
            seed=_SEED,
        )
        trainer = Trainer(heads.to(self._device), corpus, recipe.epochs, recipe.seed)
        # Each recipe has its own checkpoint. Saved ones are named by a hash of "Recipe(…)".
        spelled = repr(recipe).removeprefix("Training")
        if self._further:
            spelled += repr(read_card(files.locate(drafter, self._target)))
        name = f"{drafter}-{hashlib.sha256(spelled.encode()).hexdigest()[:8]}"
        checkpoint, file = self.folder / f"{name}.checkpoint", self._stored(drafter)
        with self._writing(), FileLock(self.folder / f"{drafter}.lock", timeout=0):
            trainer.fit(checkpoint, progress)
            card = HeadsCard(
                drafter,
                self._target.source.public_name,
                self._fingerprint,
                recipe,
                trainer.accuracy_of(trainer.best, in_a_row=False),
                trainer.best_in_a_row,
                device.describe(self._device),
                datetime.date.today().isoformat(),
            )
            file.parent.mkdir(parents=True, exist_ok=True)
            save_file(trainer.best, file, {METADATA_KEY: CARD_FORMAT.dumps(card)})
        return card, file

    @cached_property
    def _corpus(self) -> Corpus:
        shard_files, _ = shards.written(self.folder, self._target, self._tokens)
        corpus = Corpus(shard_files, self._target, self._held_out)
        if not (corpus.training and corpus.validation):
            raise DraftlabError("too_few_texts")
        return corpus

    def _initial_heads(self, drafter: str) -> Heads:
        embeddings, head = target_parts.embeddings_and_head(self._target)
        size = min(_DRAFT_VOCABULARY, len(head))
        torch.manual_seed(_SEED)
        heads = MODULES[drafter](head.shape[1], size)
        if self._further:
            heads.load_state_dict(dequantise(load_file(files.locate(drafter, self._target))))
            heads.vocabulary = self._corpus.commonest_tokens(size, len(head))
        elif heads.starts_from:
            earlier = load_file(self._stored(heads.starts_from))
            heads.load_state_dict(dequantise(earlier), strict=False)
        else:
            heads.vocabulary = self._corpus.commonest_tokens(size, len(head))
            heads.mean, heads.spread = self._corpus.state_statistics()
        heads.to(self._device).tie_to_target(embeddings.to(self._device), head.to(self._device))
        heads.lm_head.to(fastest_precision(self._device))  # or each product would convert it
        return heads

    def _stored(self, drafter: str) -> Path:
        return heads_store.own_heads(drafter, self._fingerprint)

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with device.memory_errors_explained():
                yield
        except Timeout as error:
            raise DraftlabError("already_training") from error
        except (OSError, SafetensorError) as error:
            raise DraftlabError("cannot_write", path=self.folder) from error
