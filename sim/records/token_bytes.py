"""Token ids as text, without a tokenizer, so that a saved run can be shown anywhere."""

import codecs
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote_from_bytes, unquote_to_bytes

from ..trace import Round

_Decoder = codecs.getincrementaldecoder("utf-8")
_LONGEST_CHARACTER = 4  # bytes, and so tokens


def mentioned(rounds: Iterable[Round]) -> Iterator[int]:
    """Every token that a view of these rounds can show."""
    for round_ in rounds:
        yield from (token for token, _, _ in round_.fates())
        for favourites in (*round_.draft_favourites, *round_.target_favourites):
            yield from (choice.token for choice in favourites)


@dataclass(frozen=True)
class TokenBytes:
    """Bytes rather than text, because one character such as ñ or 龍 can span several tokens."""

    token_bytes: dict[str, str]  # by id, percent-encoded
    end_tokens: tuple[int, ...]

    @classmethod
    def of(
        cls, rounds: Iterable[Round], spell: Callable[[int], bytes], end_tokens: Iterable[int]
    ) -> Self:
        tokens = sorted(set(mentioned(rounds)))
        spelled = {str(token): quote_from_bytes(spell(token), safe=" ") for token in tokens}
        return cls(spelled, tuple(sorted(end_tokens)))

    def covers(self, rounds: Iterable[Round]) -> bool:
        return all(str(token) in self.token_bytes for token in mentioned(rounds))

    def pieces(self, tokens: Iterable[int]) -> list[str]:
        """The text that each token adds. A split character goes to the token that completes it."""
        decoder = _Decoder("replace")
        return [decoder.decode(unquote_to_bytes(self.token_bytes[str(t)])) for t in tokens]

    def text(self, tokens: Iterable[int]) -> str:
        return "".join(self.pieces(tokens))

    def piece_after(self, before: Sequence[int], token: int) -> str:
        """The text that `token` would add, or nothing where its bytes make no whole character."""
        return self.pieces([*before[-_LONGEST_CHARACTER:], token])[-1].replace("\ufffd", "")
