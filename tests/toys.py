"""Table models, and references that share no code with `sim`."""

from collections import Counter
from contextlib import contextmanager

import numpy as np
import pytest

from lesson.texts import languages, texts_for
from sim.drafters.draft_model import ModelDrafter
from sim.drafters.window import FixedWindow
from sim.errors import DraftlabError
from sim.loop import decode
from sim.sampling import Tempered


class Table:
    """Row i is the distribution after token i. A single row holds after any token."""

    def __init__(self, rows, context_length=10_000):
        rows = np.array(rows, dtype=float)
        self.rows = np.tile(rows, (len(rows), 1)) if rows.ndim == 1 else rows
        self.vocabulary_size = self.rows.shape[1]
        self.context_length = context_length
        self.calls = 0

    def logits(self, tokens, rows, parents=()):
        assert len(tokens) <= self.context_length
        self.calls += 1
        with np.errstate(divide="ignore"):
            return np.log(self.rows[list(tokens[-rows:])])


def counting(size, **options):
    """A model that always writes the next number."""
    return Table(np.roll(np.eye(size), 1, axis=1), **options)


def random_table(seed, size=6):
    return Table(np.random.default_rng(seed).dirichlet(np.ones(size), size))


def greedy_reference(table, prompt, count, end_tokens=()):
    text = list(prompt)
    for _ in range(count):
        row = list(table.rows[text[-1]])
        text.append(row.index(max(row)))
        if text[-1] in end_tokens:
            break
    return tuple(text[len(prompt) :])


def speculate(target, draft, window, count, *, prompt=(0,), temperature=0.0, seed=0, **options):
    window = FixedWindow(window) if isinstance(window, int) else window
    return decode(
        Tempered(target, temperature),
        ModelDrafter(draft, window, target.vocabulary_size, temperature),
        prompt,
        max_new_tokens=count,
        coin=np.random.default_rng(seed).random,
        **options,
    )


def follows(samples, expected):
    """Whether every outcome's count is within four standard deviations of its probability."""
    counts, total = Counter(samples), len(samples)
    expected = expected if isinstance(expected, dict) else dict(enumerate(expected))
    return set(counts) <= set(expected) and all(
        abs(counts[outcome] - total * p) <= 4 * (total * p * (1 - p)) ** 0.5
        for outcome, p in expected.items()
    )


@contextmanager
def refused(code):
    """Expects that error, and that it can be said in every language."""
    with pytest.raises(DraftlabError) as caught:
        yield caught
    assert caught.value.code == code
    for language in languages():
        assert texts_for(language).error(caught.value)
