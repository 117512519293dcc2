"""The browser's model and its EAGLE head, as a pair that can be raced."""

import datetime
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from models.base_pair import BasePair
from models.browser.llama import Llama
from models.browser.tokenizer import Tokenizer
from models.browser.weights import Memory, Weights
from models.heads.base import Heads, TargetRows
from models.heads.eagle import Eagle
from sim.drafters.window import FixedWindow, Window
from sim.records.run import IN_A_BROWSER, Origin, Request

EAGLE = "eagle/"  # begins the names of its tensors
_USUAL_WINDOW = 4


@dataclass(frozen=True)
class BrowserPair(BasePair):
    name: str
    eagle: Heads

    @property
    def origin(self) -> Origin:
        return Origin(self.name, "", IN_A_BROWSER, datetime.date.today().isoformat())

    def heads(self, drafter: str) -> Heads:
        return self.eagle

    def auto_window(self, request: Request) -> Window:
        """A window that went by the clock would hardly guess at all here."""
        return FixedWindow(_USUAL_WINDOW)


def load(memory: Memory, described: Mapping[str, Any]) -> BrowserPair:
    """export/model.py writes the description."""
    weights, config = Weights(memory, described["tensors"]), described["config"]
    llama, ends = Llama(weights, config), frozenset([config["eos_token_id"]])
    eagle = Eagle(weights.below(EAGLE), TargetRows(llama.embedded, llama.embedded), weights.pack)
    pair = BrowserPair(llama, None, Tokenizer(described), ends, described["name"], eagle)
    pair.opened(llama)  # off the clock of the first run
    return pair
