"""Text to token ids and back."""

import re
from collections.abc import Set

from transformers import PreTrainedTokenizerBase
from transformers.convert_slow_tokenizer import bytes_to_unicode

from sim import limits
from sim.errors import DraftlabError

_BYTE_OF_CHARACTER = {character: byte for byte, character in bytes_to_unicode().items()}


class Vocabulary:
    def __init__(self, tokenizer: PreTrainedTokenizerBase) -> None:
        self._tokenizer = tokenizer
        self._anchor = self.encode("a")

    def encode(self, text: str) -> list[int]:
        return list(self._tokenizer.encode(text, add_special_tokens=False))

    def encode_continuation(self, text: str) -> list[int]:
        """Encoded after a line break, because some tokenizers add a space at the very start."""
        before, together = self.encode("\n"), self.encode(f"\n{text}")
        return together[len(before) :] if together[: len(before)] == before else self.encode(text)

    def encode_prompt(self, prompt: str) -> list[int]:
        """A chat model gets the prompt as one user message through its own template."""
        if self._tokenizer.chat_template:
            tokens = self.encode(self._as_chat(prompt))
        else:
            tokens = list(self._tokenizer.encode(prompt))
        if len(tokens) > limits.PROMPT_TOKENS:
            raise DraftlabError("prompt_tokens", count=len(tokens), limit=limits.PROMPT_TOKENS)
        return tokens

    def around_a_prompt(self) -> tuple[list[int], list[int]]:
        """The tokens that go before a prompt, and those between it and its answer."""
        if not self._tokenizer.chat_template:
            return list(self._tokenizer.encode("")), self.encode_continuation("\n")
        before, _, after = self._as_chat("PROMPT").rpartition("PROMPT")
        return self.encode(before), self.encode(after)

    def spell(self, token: int) -> bytes:
        """The bytes that a token adds to a text. Special tokens and padding ids add none."""
        name = self._tokenizer.convert_ids_to_tokens(token)
        if not isinstance(name, str):
            return b""
        # Some tokenizers drop a leading space, so the token is decoded after another.
        text = self._decode([*self._anchor, token]).removeprefix(self._decode(self._anchor))
        if "\ufffd" in text:  # part of a character, which each family names in its own way
            if re.fullmatch(r"<0x[0-9A-F]{2}>", name):
                return bytes.fromhex(name[3:5])
            if all(character in _BYTE_OF_CHARACTER for character in name):
                return bytes(_BYTE_OF_CHARACTER[character] for character in name)
        return text.encode()

    def first_mismatch(self, other: "Vocabulary", ends: Set[int]) -> tuple[int, str, str] | None:
        """The lowest id that the two spell differently. One may have extra tokens at its end.

        A token that is special in both may differ, unless our prompts or `ends` use it.
        """
        ours, theirs = self._names(), other._names()
        unused = (self._special() & other._special()).difference(ends, *self.around_a_prompt())
        for token in sorted((ours.keys() & theirs.keys()) - unused):
            if ours[token] != theirs[token]:
                return token, ours[token], theirs[token]
        return None

    def _as_chat(self, prompt: str) -> str:
        """With thinking off, since it would use up a short run before the answer began."""
        chat = self._tokenizer.apply_chat_template(
            [{"role": "user", "content": prompt}],
            add_generation_prompt=True,
            tokenize=False,
            enable_thinking=False,  # each family has its own name for the switch
            thinking=False,
        )
        # Some templates have no switch, and always open the thought.
        return re.sub(r"<think>\s*\Z", "<think>\n\n</think>\n\n", str(chat))

    def _names(self) -> dict[int, str]:
        return {token: name for name, token in self._tokenizer.get_vocab().items()}

    def _special(self) -> set[int]:
        return {id_ for id_, token in self._tokenizer.added_tokens_decoder.items() if token.special}

    def _decode(self, tokens: list[int]) -> str:
        options = {"skip_special_tokens": True, "clean_up_tokenization_spaces": False}
        return str(self._tokenizer.decode(tokens, **options))
