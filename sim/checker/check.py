"""A rule passes if the text follows the target, and it accepts as many guesses as the usual rule.

Nothing else is asked of it, so it may toss its coins in any order, or be a better rule altogether.
"""

import operator
import reprlib
import traceback
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from random import Random
from typing import Any

import numpy as np

from ..rule import Rule
from . import mistakes
from .cases import Array, Case, cases
from .statistics import keep_chances, lengths, surprise, texts

TOO_SELDOM = "accepts_too_seldom"
# Given sets of arguments, an order of them and the seed of a coin, if the function takes one, it
# yields what each call returns. So the function may be in another process, and be asked in bulk.
Calls = Callable[[Sequence[Sequence[Any]], Sequence[int], int | None], Iterator[Any]]


@dataclass(frozen=True)
class Histogram:
    """Of the token that follows `after`. For `accepts_too_seldom`, of the guesses accepted."""

    got: tuple[float, ...]
    wanted: tuple[float, ...]
    after: tuple[int, ...] = ()


@dataclass(frozen=True, repr=False)
class Report:
    mistake: str | None = None
    histogram: Histogram | None = None
    call: str = ""  # the arguments on which it raised, or returned something impossible
    returned: str = ""
    error: BaseException | None = None

    @property
    def passed(self) -> bool:
        return self.mistake is None

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        lines = [self.mistake or "passed", self.call, self.returned and f"→ {self.returned}"]
        if self.error:
            lines += traceback.format_exception(self.error)
        if shown := self.histogram:
            what = "accepted" if self.mistake == TOO_SELDOM else "token"
            lines.append(f"after tokens {[*shown.after]}:" if shown.after else "")
            for n, shares in enumerate(zip(shown.got, shown.wanted, strict=True)):
                for name, share in zip(("yours", "right"), shares, strict=True):
                    lines.append(f"{what} {n}  {name} {share:.2f} {'█' * round(40 * share)}")
        return "\n".join(line.rstrip() for line in lines if line)


def check_rule(rule: Rule, seed: int | str = 0) -> Report:
    """`rule(draft, q, p, coin)` returns (guesses accepted, the token that the target adds)."""
    return check_calls(partial(calls_of, rule), seed)


def calls_of(
    function: Callable[..., Any],
    arguments: Sequence[Sequence[Any]],
    order: Sequence[int],
    seed: int | None,
) -> Iterator[Any]:
    coin = () if seed is None else (Random(seed).random,)
    for number in order:
        yield function(*[each.copy() for each in arguments[number]], *coin)


def check_calls(calls: Calls, seed: int | str) -> Report:
    random, seldom = Random(seed), Report()
    # All are drawn before any is run, so that they can be sent to a sandbox together.
    trials = [(case, *_trial(calls, case, random)) for case in [*cases(random)]]
    for case, order, results in trials:
        counts = _outcomes(case, order, results)
        if isinstance(counts, Report):
            return counts
        if histogram := _bias(case, counts):
            return Report(mistakes.name_of(case, counts), histogram)
        if seldom.passed and (histogram := _shortfall(case, counts)):
            seldom = Report(TOO_SELDOM, histogram)
    return seldom


def outcome_of(returned: Any, window: int, vocabulary: int) -> tuple[int, int] | None:
    """As two ints, if it is a pair of whole numbers that could be right."""
    try:
        accepted, added = map(operator.index, returned)
    except (TypeError, ValueError):
        return None
    return (accepted, added) if 0 <= accepted <= window and 0 <= added < vocabulary else None


def spelled(**arguments: Any) -> str:
    lines = (f"{name} = {np.round(x, 2).tolist()}" for name, x in arguments.items())
    return "\n".join(lines).replace("], [", "],\n     [")


def _trial(calls: Calls, case: Case, random: Random) -> tuple[list[int], Iterator[Any]]:
    """Which of the case's drafts each run gets, and what the rule will return for it."""
    odds = case.of_guesses(case.q_rows).prod(1).tolist()
    order = random.choices(range(len(odds)), odds, k=case.runs)
    return order, calls(_arguments(case), order, random.getrandbits(30))


def _arguments(case: Case) -> list[tuple[list[int], Array, Array]]:
    return [*zip(case.drafts.tolist(), case.q_rows, case.p_rows, strict=True)]


def _outcomes(case: Case, order: list[int], results: Iterator[Any]) -> Array | Report:
    window, size, arguments = case.window, case.vocabulary, _arguments(case)
    counts = np.zeros((len(arguments), window + 1, size))
    for n in order:
        draft, q, p = arguments[n]
        try:
            returned = next(results)
        except (Exception, SystemExit) as error:
            return Report("raised", call=spelled(draft=draft, q=q, p=p), error=error)
        if not (outcome := outcome_of(returned, window, size)):
            call = spelled(draft=draft, q=q, p=p)
            return Report("bad_return", call=call, returned=reprlib.repr(returned))
        counts[n, *outcome] += 1
    return counts


def _bias(case: Case, counts: Array) -> Histogram | None:
    """At the first position where there is one, after the text that shows it best."""
    for k, (got, wanted) in enumerate(texts(case, counts)):
        if (surprises := surprise(got, wanted, case.runs)).max() > 1:
            row = int(surprises.max(1).argmax())
            after = np.unravel_index(row, (case.vocabulary,) * k)
            shares = got[row] / max(got[row].sum(), 1e-300)
            return Histogram((*shares.tolist(),), (*case.p[k][row].tolist(),), (*map(int, after),))
    return None


def _shortfall(case: Case, counts: Array) -> Histogram | None:
    got = counts.sum((0, 2)) / case.runs
    usual = case.of_guesses(case.q_rows).prod(1) @ lengths(keep_chances(case).cumprod(1))
    ours, theirs = (each @ np.linspace(0, 1, case.window + 1) for each in (got, usual))
    if ours < theirs and surprise(ours, theirs, case.runs) > 1:
        return Histogram((*got.tolist(),), (*usual.tolist(),))
    return None
