"""A real run as rows of labelled tokens, one row per round."""

from collections.abc import Sequence
from typing import TypedDict

from lesson.texts import Texts
from sim import tree
from sim.records.token_bytes import TokenBytes
from sim.trace import Fate, Round, TopK, Trace

_LONGEST_LABEL = 40


class Wish(TypedDict):
    label: str
    probability: float
    this: bool  # whether it is the token being looked at


class Token(TypedDict):
    label: str
    fate: Fate
    id: int
    parent: int  # the number of the guess that it follows; 0 is the text so far
    draft: list[Wish]  # what each model wanted at this position
    target: list[Wish]


def label(spelling: TokenBytes, before: Sequence[int], token: int, texts: Texts) -> str:
    """A token's text for a chip, where white space and parts of characters must be visible."""
    if token in spelling.end_tokens:
        return texts("tokens.end")
    piece = spelling.piece_after(before, token)
    if not piece:
        return "…"
    if len(piece) > _LONGEST_LABEL:
        piece = piece[:_LONGEST_LABEL] + "…"
    piece = piece.replace("\n", "↵").replace("\t", "⇥")
    return (
        piece.removeprefix(" ") if piece.strip() and "↵" not in piece else piece.replace(" ", "·")
    )


def token_rows(trace: Trace, spelling: TokenBytes, texts: Texts) -> list[list[Token]]:
    def wishes(per_position: Sequence[TopK], at: int, token: int) -> list[Wish]:
        return [
            Wish(
                label=label(spelling, before, choice.token, texts),
                probability=round(choice.probability, 4),
                this=choice.token == token,
            )
            for choice in (per_position[at] if at < len(per_position) else ())
        ]

    rows = []
    written: tuple[int, ...] = ()
    for round_ in trace.rounds:
        row = []
        for index, (token, fate, parent) in enumerate(round_.fates()):
            before = written + tuple(
                round_.drafted[i] for i in tree.path_to(parent, round_.parents)
            )
            # The target's own token shows the draft that it replaced, if there was one.
            asked = index if index < len(round_.drafted) else _first_child(round_, parent)
            row.append(
                Token(
                    label=label(spelling, before, token, texts),
                    fate=fate,
                    id=token,
                    parent=parent,
                    draft=wishes(round_.draft_favourites, asked, token),
                    target=wishes(round_.target_favourites, parent, token),
                )
            )
        rows.append(row)
        written += round_.tokens
    return rows


def _first_child(round_: Round, parent: int) -> int:
    return round_.shape.index(parent) if parent in round_.shape else len(round_.drafted)
