"""Token ids as text, without a tokenizer, so that a saved run can be shown anywhere."""

import codecs
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Self
from urllib.parse import quote_from_bytes, unquote_to_bytes

from ..trace import Round

_Decoder = codecs.getincrementaldecoder("utf-8")
_LONGEST_CHARACTER = 4  # bytes, and so tokens
_LONGEST_TOKEN = 2048
_MOST_BYTES_SHOWN = 1_500_000
_MOST_END_TOKENS = 256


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
        """Whether it spells every token of these rounds, at a length that real tokens have."""
        sizes = {token: len(unquote_to_bytes(text)) for token, text in self.token_bytes.items()}
        shown = [sizes.get(str(token), math.inf) for token in mentioned(rounds)]
        fits = max(shown, default=0) <= _LONGEST_TOKEN and sum(shown) <= _MOST_BYTES_SHOWN
        return fits and len(self.end_tokens) <= _MOST_END_TOKENS

    def pieces(self, tokens: Iterable[int]) -> list[str]:
        """The text that each token adds. A split character goes to the token that completes it."""
        decoder = _Decoder("replace")
        return [decoder.decode(unquote_to_bytes(self.token_bytes[str(t)])) for t in tokens]

    def text(self, tokens: Iterable[int]) -> str:
        return "".join(self.pieces(tokens))

    def piece_after(self, before: Sequence[int], token: int) -> str:
        """The text that `token` would add, or nothing where its bytes make no whole character."""
        return self.pieces([*before[-_LONGEST_CHARACTER:], token])[-1].replace("\ufffd", "")
