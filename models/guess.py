"""One real target pass over a person's guess. No torch."""

from collections.abc import Sequence
from random import random

from models.base_pair import BasePair
from models.heads.drafter import HeadsDrafter
from sim.drafters.draft_model import GivenDrafter, ModelDrafter
from sim.drafters.kinds import NO_DRAFTER
from sim.drafters.window import FixedWindow
from sim.loop import decode
from sim.protocols import Drafter
from sim.records.run import Request
from sim.sampling import Tempered
from sim.trace import Round


def judge(pair: BasePair, text: Sequence[int], guess: Sequence[int]) -> tuple[Round, list[bool]]:
    """The round, and for each token that it added, whether the draft model would have hit it.

    Where there is no draft model, the rival is EAGLE.
    """
    size = pair.target.vocabulary_size
    with pair.running([Request("", max_new_tokens=len(text), drafter=NO_DRAFTER)]):
        target = pair.opened(pair.target, keeps_states=True)
        (round_,) = decode(
            Tempered(target),
            GivenDrafter(guess, size),
            text,
            max_new_tokens=len(guess) + 1,
            coin=random,  # greedy, so every coin gives the same verdict
            end_tokens=pair.end_tokens,
            keep_going=lambda _: False,
        ).rounds
        rival: Drafter = (
            ModelDrafter(pair.opened(pair.draft), FixedWindow(1), size)
            if pair.draft
            else HeadsDrafter(pair.heads("eagle"), target, FixedWindow(1))
        )
        hits = [
            list(rival.propose([*text, *round_.tokens[:index]], 1, random).tokens) == [token]
            for index, token in enumerate(round_.tokens)
        ]
    return round_, hits
