"""The target writes a batch of prompts and answers them, and its states and logits are kept."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from random import Random

import torch

from models.spec import ModelSpec
from models.training.batched import BatchCache, BatchedTarget
from models.training.openings import Openings

_CHOICES_KEPT = 16  # of the target's distribution, per position
_TEXT_TOKENS = 136  # prompt and answer; many short texts teach more than a few long ones
_LONGEST_SENTENCE = 24
_PROMPT_TEMPERATURE = 1.0
_SAMPLED_ANSWERS, _ANSWER_TEMPERATURE = 0.3, 0.7  # the other answers are greedy
_DROP_FINISHED_EVERY = 16  # dropping copies the cache, so it is not done at every step


@dataclass
class _Text:
    pending: deque[int]  # tokens to read next; while any wait, the target's picks are ignored
    prompt_tokens_left: int
    answer_temperature: float
    tokens: list[int] = field(default_factory=list)
    answer_start: int = 0  # 0 while the prompt is being written
    finished: bool = False
    temperature: float = _PROMPT_TEMPERATURE


class Writer:
    def __init__(self, spec: ModelSpec, device: str) -> None:
        self._target = BatchedTarget(spec, device)
        self._spec = spec
        self._before, self._after = spec.vocabulary.around_a_prompt()
        self._openings = Openings(map(spec.vocabulary.spell, range(spec.config.vocab_size)))

    def write(self, seed: int, count: int, tick: Callable[[int], None]) -> dict[str, torch.Tensor]:
        """`count` texts, padded to one length. `tick` counts new tokens, and may raise."""
        random, generator = Random(seed), torch.Generator().manual_seed(seed)
        texts = [self._start(random) for _ in range(count)]
        shared = len(self._before)
        length = min(shared + _TEXT_TOKENS, self._spec.context_length)
        cache = BatchCache()
        cache.keep([0], shared)
        kept: dict[str, torch.Tensor] = {}
        rows = list(range(count))
        for position in range(length):
            if position == shared:
                cache.keep([0] * count, _DROP_FINISHED_EVERY)
            elif position == cache.capacity:
                going = [index for index, row in enumerate(rows) if not texts[row].finished]
                if not going:
                    break
                cache.keep(going, _DROP_FINISHED_EVERY)
                rows = [rows[index] for index in going]
            for row in rows:
                if not texts[row].finished:
                    texts[row].tokens.append(texts[row].pending.popleft())
            # The chat template's opening is the same in every text, so it is read once.
            reading = rows[:1] if position < shared else rows
            states, logits = self._target.step(cache, [texts[row].tokens[-1] for row in reading])
            best = logits.topk(min(_CHOICES_KEPT, logits.shape[1]))
            scores, choices = best.values.cpu(), best.indices.cpu()
            outputs = {
                "states": states.cpu().bfloat16(),
                "choices": choices.int(),
                "scores": scores.half(),
            }
            for name, values in outputs.items():
                if name not in kept:
                    kept[name] = values.new_zeros(count, length, values.shape[1])
                kept[name][rows, position] = values
            if position >= shared:
                noise = -torch.empty(scores.shape).exponential_(generator=generator).log()
                temperatures = torch.tensor([texts[row].temperature for row in rows])[:, None]
                picks = choices.gather(1, (scores + temperatures * noise).argmax(1, keepdim=True))
                tick(sum(not texts[row].finished for row in rows))
                for row, token in zip(rows, picks[:, 0].tolist(), strict=True):
                    self._take(texts[row], token)
        padded = [text.tokens + [0] * (length - len(text.tokens)) for text in texts]
        return kept | {
            "tokens": torch.tensor(padded).int(),
            "lengths": torch.tensor([len(text.tokens) for text in texts]),
            "answer_starts": torch.tensor([text.answer_start or length for text in texts]),
        }

    def _start(self, random: Random) -> _Text:
        opening, tokens_to_add = self._openings.pick(random)
        pending = deque(self._before + self._spec.vocabulary.encode(opening))
        sampled = random.random() < _SAMPLED_ANSWERS
        text = _Text(pending, tokens_to_add, _ANSWER_TEMPERATURE if sampled else 0.0)
        if not tokens_to_add:
            self._end_prompt(text)
        return text

    def _end_prompt(self, text: _Text) -> None:
        text.pending.extend(self._after)
        text.answer_start = len(text.tokens) + len(text.pending)
        text.temperature = text.answer_temperature

    def _take(self, text: _Text, token: int) -> None:
        """Offer a text the target's pick."""
        if text.pending or text.finished:
            return
        ends = token in self._spec.end_tokens
        if text.answer_start:
            answering = len(text.tokens) > text.answer_start
            text.finished = answering and text.tokens[-1] in self._spec.end_tokens
            text.pending.append(token)
            return
        if not ends:
            text.pending.append(token)
            text.prompt_tokens_left -= 1
            full_stop = self._spec.vocabulary.spell(token).endswith((b".", b"?", b"!"))
            ends = text.prompt_tokens_left <= (0 if full_stop else -_LONGEST_SENTENCE)
        if ends:
            self._end_prompt(text)
