"""Why decoding waits for memory: the worked sum, the roofline and the size of the KV cache."""

from typing import TypedDict

from lesson.questions.bets import slower_half
from lesson.serving.roofline import LIKE_THE_TEST, USERS
from ui.kit import prose
from ui.kit.ask import Slot
from ui.kit.steps import Step
from ui.kit.views import view

_MODEL, _CHIP = LIKE_THE_TEST.model, LIKE_THE_TEST.chip
_TOKENS = [2**power for power in range(12)]
_WINDOWS = range(9)
_PROMPT = 2048


class Pass(TypedDict):
    tokens: int  # also its arithmetic intensity, in operations per byte
    reading: float  # in milliseconds
    arithmetic: float
    teraflops: float  # that the chip reaches
    bound: str  # by "memory" or by "arithmetic"


class Hardware(TypedDict):
    billions: float  # of weights
    gigabytes: float
    bandwidth: float  # GB/s
    teraflops: float
    ridge: float


class SumView(TypedDict):
    hardware: Hardware
    passes: list[Pass]


class IntensityView(TypedDict):
    hardware: Hardware
    passes: list[list[Pass]]  # by users, and then by window
    prefill: Pass


class CacheView(TypedDict):
    hardware: Hardware
    usual: dict[str, int]


def hardware() -> Hardware:
    return Hardware(
        billions=_MODEL.parameters / 1e9,
        gigabytes=_MODEL.weight_bytes / 1e9,
        bandwidth=_CHIP.bytes_per_second / 1e9,
        teraflops=_CHIP.operations_per_second / 1e12,
        ridge=_CHIP.operations_per_second / _CHIP.bytes_per_second,
    )


def _pass(tokens: int) -> Pass:
    reading, arithmetic = _MODEL.seconds_for(tokens, _CHIP)
    return Pass(
        tokens=tokens,
        reading=1000 * reading,
        arithmetic=1000 * arithmetic,
        teraflops=hardware()["teraflops"] * arithmetic / max(reading, arithmetic),
        bound="memory" if reading > arithmetic else "arithmetic",
    )


def guess_slower_half(step: Step) -> None:
    step.introduce(None, asks=True, **hardware())
    if Slot("serving.fetch", slower_half()).ask():
        step.show_next_button()


def show_sum() -> None:
    data = SumView(hardware=hardware(), passes=[_pass(tokens) for tokens in _TOKENS])
    view("serving/sum", texts=["serving.sum"], **data)


def show_intensity() -> None:
    passes = [[_pass(users * (window + 1)) for window in _WINDOWS] for users in USERS[:-2]]
    data = IntensityView(hardware=hardware(), passes=passes, prefill=_pass(_PROMPT))
    view("serving/intensity", texts=["serving.intensity", "tokens"], **data)
    prose.show(prose.footnote("serving.intensity.why"))


def show_cache() -> None:
    head_size = 128
    usual = {"layers": _MODEL.layers, "heads": _MODEL.cached_width // head_size, "size": head_size}
    data = CacheView(hardware=hardware(), usual=usual | {"context": 1024, "users": 1})
    view("serving/cache", texts=["serving.cache"], **data)
    prose.show(prose.footnote("serving.cache.why"))
