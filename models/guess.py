"""One real target pass over a person's guess."""

from collections.abc import Sequence
from random import random

from models import device
from models.cached import CachedModel
from models.pair import Pair
from sim.drafters.draft_model import GivenDrafter, ModelDrafter
from sim.drafters.window import FixedWindow
from sim.loop import decode
from sim.sampling import Tempered
from sim.trace import Round


def judge(pair: Pair, text: Sequence[int], guess: Sequence[int]) -> tuple[Round, list[bool]]:
    """The round, and for each token that it added, whether the draft model would have hit it."""
    size = pair.target.vocabulary_size
    with device.memory_errors_explained():
        (round_,) = decode(
            Tempered(CachedModel(pair.target)),
            GivenDrafter(guess, size),
            text,
            max_new_tokens=len(guess) + 1,
            coin=random,  # greedy, so every coin gives the same verdict
            end_tokens=pair.end_tokens,
            keep_going=lambda _: False,
        ).rounds
        rival = ModelDrafter(CachedModel(pair.draft or pair.target), FixedWindow(1), size)
        hits = [
            list(rival.propose([*text, *round_.tokens[:index]], 1, random).tokens) == [token]
            for index, token in enumerate(round_.tokens)
        ]
    return round_, hits
