import numpy as np
import torch
from hypothesis import given
from hypothesis import strategies as st

from lesson.runs.caches import cache_steps
from models.cached import CachedModel
from sim import decode
from sim.drafters.draft_model import ModelDrafter
from sim.drafters.window import FixedWindow
from sim.sampling import Tempered


class Logged:
    """A network that picks by position, and notes which positions it is asked to compute."""

    context_length, vocabulary_size = 100, 2

    def __init__(self, picks):
        self.picks, self.computed = picks, []

    def new_cache(self):
        return None

    def forward(self, cache, start, tokens, rows, parents):
        end = start + len(tokens)
        self.computed += range(start, end)
        return torch.eye(2)[self.picks[end - rows : end]], None


@given(st.lists(st.integers(0, 1), min_size=24, max_size=24), st.integers(1, 5), st.integers(1, 3))
def test_the_drawn_caches_compute_what_the_real_ones_do(guesses, window, prompt):
    big, small = Logged([0] * 24), Logged(guesses)
    drafter = ModelDrafter(CachedModel(small), FixedWindow(window), 2)
    coin = np.random.default_rng(0).random
    trace = decode(Tempered(CachedModel(big)), drafter, [0] * prompt, max_new_tokens=20, coin=coin)
    steps = list(cache_steps(trace, prompt))
    for name, network in {"draft": small, "target": big}.items():
        caches = [getattr(step, name) for step in steps]
        assert [at for c in caches for at in range(c.cached, c.length)] == network.computed
    assert sum(step.target.cropped for step in steps) == trace.drafted - trace.accepted
