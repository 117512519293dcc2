"""Lanes that take turns, so that a slow spell of the machine slows them all alike."""

from collections.abc import Callable, Iterator, Sequence

from .trace import Round, StopReason, Trace

Lane = Iterator[tuple[Round, StopReason | None]]  # from `each_round`


def take_turns(
    lanes: Sequence[Lane], keep_going: Callable[[int, Round], bool], *, in_passes: bool = False
) -> list[Trace]:
    """The next round goes to the lane that is behind on its own clock, or `in_passes`.

    `keep_going` sees each round with its lane's index, and may stop every lane.
    """
    rounds: list[list[Round]] = [[] for _ in lanes]
    reasons: list[StopReason] = ["stopped"] * len(lanes)
    clocks = dict.fromkeys(range(len(lanes)), 0.0)
    while clocks:
        behind = min(clocks, key=clocks.__getitem__)
        round_, reason = next(lanes[behind])
        rounds[behind].append(round_)
        clocks[behind] += 1 if in_passes else round_.seconds
        if reason:
            reasons[behind] = reason
            del clocks[behind]
        if not keep_going(behind, round_):
            break
    return [Trace(tuple(each), reason) for each, reason in zip(rounds, reasons, strict=True)]
