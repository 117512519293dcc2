"""SmolLM2's tokenizer: byte-level BPE, as GPT-2's."""

import re
import unicodedata
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Any

# BPE writes a printable byte as itself, and each of the others as a character from 256 on.
_PRINTABLE = [*range(33, 127), *range(161, 173), *range(174, 256)]
_OTHERS = [byte for byte in range(256) if byte not in _PRINTABLE]
_CHARACTER = {byte: chr(byte) for byte in _PRINTABLE}
_CHARACTER |= {byte: chr(256 + n) for n, byte in enumerate(_OTHERS)}
_BYTE = {character: byte for byte, character in _CHARACTER.items()}
# `re` has no classes for Unicode's letters and numbers, so this is matched on `_outline`s.
_WORD = re.compile(
    r"'(?:[stmd]|re|ve|ll)| ?[A-Za-z]+| ?\d+| ?[^\sA-Za-z\d]+|\s+(?!\S)|\s+", re.ASCII
)


class Tokenizer:
    """models/vocabulary.py explains its methods."""

    def __init__(self, described: Mapping[str, Any]) -> None:
        self._names: list[str] = described["tokens"]
        self._ids = {name: token for token, name in enumerate(self._names)}
        self._ranks = {merge: rank for rank, merge in enumerate(described["merges"])}
        self._special: list[str] = described["special"]
        self._around: list[str] = described["around_a_prompt"]

    def encode(self, text: str) -> list[int]:
        names: list[str] = []
        for part in re.split(f"({'|'.join(map(re.escape, self._special))})", text):
            words = (name for word in _words(part) for name in self._merged(word))
            names += [part] if part in self._special else words
        return [self._ids[name] for name in names]

    encode_continuation = encode

    def encode_prompt(self, prompt: str) -> list[int]:
        return self.encode(prompt.join(self._around))

    def around_a_prompt(self) -> tuple[list[int], list[int]]:
        return self.encode(self._around[0]), self.encode(self._around[1])

    def spell(self, token: int) -> bytes:
        name = self._names[token]
        return b"" if name in self._special else bytes(_BYTE[character] for character in name)

    def _merged(self, word: str) -> list[str]:
        """Joins the two neighbours that were learnt earliest, for as long as there are any."""
        characters = (_CHARACTER[byte] for byte in word.encode(errors="replace"))
        parts = [each for each in characters if each in self._ids]  # a few bytes have no token
        while known := [
            (self._ranks[pair], at)
            for at, pair in enumerate(map(" ".join, pairwise(parts)))
            if pair in self._ranks
        ]:
            _, at = min(known)
            parts[at : at + 2] = [parts[at] + parts[at + 1]]
        return parts


def _words(text: str) -> Iterator[str]:
    for word in _WORD.finditer("".join(map(_outline, text))):
        yield text[word.start() : word.end()]


def _outline(character: str) -> str:
    """An ASCII character of the same kind."""
    if character.isascii():
        return character
    if character.isspace():
        return "\t"
    return {"L": "x", "N": "0"}.get(unicodedata.category(character)[0], "!")
