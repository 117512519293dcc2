"""A real text, token by token, with how sure the drafter was at each."""

from dataclasses import dataclass

from sim.records.run import Run


@dataclass(frozen=True)
class Guessed:
    text: str
    guess: str | None = None  # None for a bonus token, which the drafter was not asked about
    confidence: float = 0.0
    hit: bool = False


def guessed_tokens(run: Run) -> list[Guessed]:
    """For a greedy run, where the drafter's guess is its favourite."""
    tokens = run.speculative.tokens
    pieces = run.spelling.pieces(tokens)
    guessed: list[Guessed] = []
    for round_ in run.speculative.rounds:
        for position, token in enumerate(round_.tokens):
            index = len(guessed)
            if position == len(round_.drafted):
                guessed.append(Guessed(pieces[index]))
                continue
            best = round_.draft_favourites[position][0]
            guess = run.spelling.piece_after(tokens[:index], best.token)
            guessed.append(Guessed(pieces[index], guess, best.probability, best.token == token))
    return guessed
