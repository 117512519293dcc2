"""The lesson's questions as a class votes on them. Answers come from `sim` or measurements."""

import re
from collections.abc import Callable, Mapping
from dataclasses import asdict, dataclass, field, replace
from functools import cache

from lesson import recordings
from lesson.questions import bets
from lesson.questions.predictions import SEQUENCE, BestWindow, BreakEven
from lesson.questions.quiz import QUESTIONS, RIGHT_OPTION
from lesson.serving import engines as serving
from lesson.texts import Texts


@dataclass(frozen=True)
class Poll:
    section: str  # of the texts, with the title and lede of the lesson's own screen
    question: str  # a key
    answers: tuple[str, ...]
    label: Callable[[Texts, str], str]
    is_right: Callable[[str], bool]
    values: Mapping[str, float] = field(default_factory=dict)  # for its texts and its answer
    by_hand: tuple[str, ...] = ()  # for a slider, the few answers that hands can be counted for

    @property
    def is_slider(self) -> bool:
        return bool(self.by_hand)


def _choice(section: str, question: str, option: str, answers: tuple[str, ...], right: str) -> Poll:
    return Poll(section, question, answers, lambda t, key: t(option.format(key)), right.__eq__)


def _bet(topic: str) -> Poll:
    under = f"home.bet.{topic}"
    return _choice(
        "home.bet", f"{under}.question", f"{under}.{{}}", bets.OPENING[topic], bets.TRUTH[topic]
    )


def _time() -> Poll:
    times = recordings.recorded_pass_times()
    return Poll(
        "why.time",
        "why.time.question",
        tuple(map(str, bets.TENTHS)),
        lambda texts, tenths: texts.number(int(tenths) / 10, "1") + "×",
        lambda tenths: bets.is_close(int(tenths), times),
        {"count": bets.TOKENS_CHECKED, "truth": times.relative_time(bets.TOKENS_CHECKED)},
        tuple(map(str, bets.TENTHS[::10])),
    )


def _prediction(name: str, question: str, percent: bool) -> Poll:
    case = SEQUENCE[name]
    assert isinstance(case, BreakEven | BestWindow)
    return Poll(
        f"predict.{name}",
        question,
        tuple(map(str, case.guesses)),
        lambda texts, guess: texts.number(int(guess) / 100, "%") if percent else guess,
        lambda guess: case.grade(int(guess)).right,
        asdict(case) | {"answer": case.answer, "best": case.speedup(case.answer)},
        tuple(map(str, case.guesses[:: 10 if percent else 1])),
    )


def _prompt() -> Poll:
    rates = bets.acceptance_by_prompt()
    best = max(rates, key=rates.__getitem__)
    poll = _choice("live.bet", "live.bet.question", "live.bet.{}", tuple(rates), best)
    return replace(poll, values=rates)


def _users() -> Poll:
    low, high = serving.where_the_gain_ends()
    return Poll(
        "serving.guess",
        "serving.guess.question",
        tuple(map(str, serving.GUESSES)),
        lambda texts, users: texts("serving.users", count=int(users)),
        lambda users: serving.grade(int(users)).right,
        {"low": low, "high": high},
        tuple(map(str, serving.GUESSES)),
    )


@cache
def polls() -> dict[str, Poll]:
    """Stored votes refer to these names and to the answers' keys, so neither may change."""
    lossless = "questions.lossless"
    options = tuple(QUESTIONS["lossless"].options("class"))
    return {
        "speed": _bet("speed"),
        "quality": _bet("quality"),
        "time": _time(),
        "breakeven": _prediction("costly", "predict.guess_rate", percent=True),
        "window": _prediction("window", "predict.guess_window", percent=False),
        "prompt": _prompt(),
        "lossless": _choice(
            "sampling.guess",
            f"{lossless}.question",
            f"{lossless}.{{}}.option",
            options,
            RIGHT_OPTION,
        ),
        "users": _users(),
    }


def counted_right(poll: Poll, texts: Texts) -> str:
    """The answer, or the range of answers, that counts as right."""
    first, *more = (poll.label(texts, answer) for answer in poll.answers if poll.is_right(answer))
    if not more:
        return first
    unit_once = re.sub(r" [^\W\d]+$", "", first)
    return texts("teach.range", low=unit_once, high=more[-1])
