"""Runs with round figures, so that what is derived from them can be worked out by hand."""

from sim.records.run import Origin, Request, Run
from sim.records.token_bytes import TokenBytes
from sim.trace import Round, Trace


def timed_run(accepted=(2, 2, 0, 2), *, draft=0.2, verify=1.5, first=3.0, temperature=0.0):
    """Window 2. A plain step takes 1 s; `draft` is per token. Token n is the n-th letter."""
    rounds, written = [], 0
    for count in accepted:
        drafted = tuple(written + i if i < count else 25 for i in range(2))
        seconds = first if not rounds else 2 * draft + verify
        rounds.append(Round(drafted, count, written + count, 2 * draft, verify, seconds))
        written += count + 1
    plain = [Round((), 0, n, 0.0, 1.0, 1.0 if n else 2.0) for n in range(written)]
    return Run(
        Request("¿Qué <b>tal</b>?", 2, temperature=temperature),
        Origin("big", "small", "abacus", "2026-01-01"),
        (1, 2),
        TokenBytes.of(rounds, lambda token: bytes([97 + token]), []),
        Trace(tuple(plain), "length"),
        Trace(tuple(rounds), "length"),
    )
