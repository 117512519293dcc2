"""The written texts as batches, with a validation split and the held-out prompts left out."""

import re
import zlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch
from safetensors.torch import load_file
from torch import Tensor

from models.spec import ModelSpec

_VALIDATION_ONE_IN = 50
_ANCHORS_PER_BATCH = 1000  # more would only cost memory
_SAME_PROMPT = 0.6  # the share of a held-out prompt's longer words that marks a text as too close


@dataclass(frozen=True)
class Text:
    tensors: dict[str, Tensor]  # its row of each tensor in a shard, mapped from disk
    answer: range  # the positions of its tokens, without a final end token


class Batch(NamedTuple):
    states: Tensor
    tokens: Tensor
    choices: Tensor  # the target's best tokens after each position
    scores: Tensor  # and their logits
    anchors: Tensor
    ends: Tensor  # a guess counts only if its position is below this


class Corpus:
    def __init__(self, files: Sequence[Path], target: ModelSpec, held_out: Sequence[str]) -> None:
        self.training: list[Text] = []
        self.validation: list[Text] = []
        before, after = map(len, target.vocabulary.around_a_prompt())
        avoided = [words for prompt in held_out if (words := _longer_words(prompt))]
        for shard in map(load_file, files):
            columns = (shard[name].tolist() for name in ("tokens", "answer_starts", "lengths"))
            for row, (tokens, start, end) in enumerate(zip(*columns, strict=True)):
                prompt = b"".join(map(target.vocabulary.spell, tokens[before : start - after]))
                words = _longer_words(prompt.decode(errors="replace"))
                end -= tokens[end - 1] in target.end_tokens
                if start < end and all(len(a & words) < _SAME_PROMPT * len(a) for a in avoided):
                    # By prompt, since some are written twice, and then mostly answered alike.
                    aside = zlib.crc32(prompt) % _VALIDATION_ONE_IN == 0
                    split = self.validation if aside else self.training
                    split.append(Text({key: shard[key][row] for key in shard}, range(start, end)))

    def commonest_tokens(self, count: int, vocabulary_size: int) -> Tensor:
        """By how much the target wanted them, which also ranks tokens that it never wrote."""
        wanted = torch.zeros(vocabulary_size)
        for text in self.training:
            places = slice(text.answer.start - 1, text.answer.stop)
            odds = text.tensors["scores"][places].float().softmax(-1)
            wanted.index_add_(0, text.tensors["choices"][places].flatten(), odds.flatten())
        return wanted.topk(count).indices

    def state_statistics(self) -> tuple[Tensor, Tensor]:
        rows = [text.tensors["states"][list(text.answer)] for text in self.training[:200]]
        spread, mean = torch.std_mean(torch.cat(rows).float(), 0)
        return mean, spread.clamp(min=1e-4)


def answer_length(texts: Sequence[Text]) -> int:
    return sum(len(text.answer) for text in texts)


def shuffled_groups(texts: Sequence[Text], seed: int) -> list[list[Text]]:
    """Answers of like length go together, so that little is padding."""
    random = Random(seed)
    groups: list[list[Text]] = [[]]
    for text in sorted(texts, key=lambda text: len(text.answer) + 6 * random.random()):
        if answer_length(groups[-1]) >= _ANCHORS_PER_BATCH:
            groups.append([])
        groups[-1].append(text)
    random.shuffle(groups)
    return groups


def batches(groups: Sequence[Sequence[Text]], seed: int, device: str) -> Iterator[Batch]:
    random = Random(seed)
    for texts in groups:
        length = max(text.answer.stop for text in texts)
        count = max(len(text.answer) for text in texts)
        # Shorter answers repeat a few anchors, which wastes less than padding would.
        anchors = [(random.sample(text.answer, len(text.answer)) * count)[:count] for text in texts]
        states, tokens, choices, scores = (
            torch.stack([text.tensors[name][:length] for text in texts]).to(device)
            for name in ("states", "tokens", "choices", "scores")
        )
        yield Batch(
            states.float(),
            tokens.long(),
            choices.long(),
            scores.float(),
            torch.tensor(anchors, device=device) - 1,
            torch.tensor([[text.answer.stop] for text in texts], device=device),
        )


def _longer_words(text: str) -> set[str]:
    return set(re.findall(r"\w{4,}", text.casefold()))
