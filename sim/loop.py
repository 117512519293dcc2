"""The one decode loop. The simulator and the real models both run through it."""

import time
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import partial

import numpy as np

from . import tree
from .errors import DraftlabError
from .protocols import Draft, Drafter, Target
from .rule import Coin, Distributions, Rule, verify
from .trace import Round, StopReason, Trace


def decode(
    target: Target,
    drafter: Drafter | None,
    prompt: Sequence[int],
    *,
    max_new_tokens: int,
    coin: Coin,
    end_tokens: Collection[int] = (),
    clock: Callable[[], float] = time.perf_counter,
    keep_going: Callable[[Round], bool] = lambda _: True,
    rule: Rule | None = None,
) -> Trace:
    """Continue `prompt`. Without a drafter every draft is empty, which is plain decoding.

    `keep_going` sees each round as it ends, off the clock, and may stop the run.
    `rule` takes the place of `verify`, for chains.
    """
    rounds: list[Round] = []
    judge = partial(_on_a_chain, rule) if rule else verify
    steps = each_round(target, drafter, prompt, max_new_tokens, coin, end_tokens, clock, judge)
    for round_, reason in steps:
        rounds.append(round_)
        if not keep_going(round_) or reason:
            return Trace(tuple(rounds), reason or "stopped")
    return Trace((), "length")


def each_round(
    target: Target,
    drafter: Drafter | None,
    prompt: Sequence[int],
    max_new_tokens: int,
    coin: Coin,
    end_tokens: Collection[int] = (),
    clock: Callable[[], float] = time.perf_counter,
    verify: Callable[..., tuple[int, int]] = verify,
) -> Iterator[tuple[Round, StopReason | None]]:
    """The last round comes with the reason why it is the last."""
    if not prompt:
        raise DraftlabError("empty_prompt")
    if len(prompt) >= target.context_length:
        raise DraftlabError("prompt_tokens", count=len(prompt), limit=target.context_length - 1)
    tokens = list(prompt)
    full_length = min(len(prompt) + max_new_tokens, target.context_length)
    when_full: StopReason = "length" if full_length - len(prompt) == max_new_tokens else "context"

    while (length := len(tokens)) < full_length:
        # 1. Draft, leaving room for the token that the target always adds.
        started = clock()
        draft = drafter.propose(tokens, full_length - length - 1, coin) if drafter else Draft()
        drafted = clock()

        # 2. One slow pass scores every drafted position, and the one after them.
        tokens.extend(draft.tokens)
        scores = target.score(tokens, len(draft.tokens) + 1, draft.parents)
        scored = clock()

        # 3. Keep the accepted path and the target's correction or bonus.
        q, p = draft.distributions, scores.distributions
        reached, added = verify(draft.tokens, q, p, coin, draft.parents)
        path = tree.path_to(reached, draft.parents)
        new = _up_to_end([*map(draft.tokens.__getitem__, path), added], end_tokens)
        tokens[length:] = new

        round_ = Round(
            drafted=tuple(draft.tokens),
            accepted=min(len(path), len(new)),
            added=added if len(new) > len(path) else None,
            draft_seconds=drafted - started,
            verify_seconds=scored - drafted,
            seconds=clock() - started,
            draft_favourites=draft.favourites,
            target_favourites=scores.favourites,
            parents=tuple(draft.parents),
            path=tuple(path[: len(new)]) if draft.parents else (),
        )
        if new[-1] in end_tokens:
            yield round_, "end"
            return
        yield round_, when_full if len(tokens) == full_length else None


def _on_a_chain(
    rule: Rule,
    draft: Sequence[int],
    q: Distributions,
    p: Distributions,
    coin: Coin,
    parents: tree.Parents,
) -> tuple[int, int]:
    """With its arguments as `check_rule` gives them."""
    if parents:
        raise ValueError("`rule` is for chains, and this draft is a tree")
    accepted, added = rule([*draft], np.array(q).reshape(-1, len(p[0])), np.array(p), coin)
    return int(accepted), int(added)


def _up_to_end(tokens: list[int], end_tokens: Collection[int]) -> list[int]:
    for index, token in enumerate(tokens):
        if token in end_tokens:
            return tokens[: index + 1]
    return tokens
