"""What a file of trained heads says about itself: its target, recipe and accuracy."""

import json
from dataclasses import dataclass
from pathlib import Path

from ..drafters.kinds import TRAINED
from ..errors import DraftlabError
from .documents import Format

METADATA_KEY = "draftlab"


@dataclass(frozen=True)
class TrainingRecipe:
    written_tokens: int  # prompts and answers
    training_tokens: int  # of answers; heads read the prompts but are not scored on them
    validation_tokens: int
    held_out_prompts: int
    epochs: int
    draft_vocabulary: int
    starts_from: str | None  # the kind that these began as: their own if trained further
    seed: int


@dataclass(frozen=True)
class HeadsCard:
    drafter: str
    target: str
    fingerprint: str  # of the target's weights, so that a copy under another name still fits
    recipe: TrainingRecipe
    # By position, in validation: how often the first choice is right, with the true tokens before
    # it on offer. And the same, counting only where the earlier first choices were right too.
    accuracy: tuple[float, ...]
    accuracy_in_a_row: tuple[float, ...]
    hardware: str
    date: str


def _check(card: HeadsCard) -> None:
    if card.drafter not in TRAINED:
        raise ValueError("drafter")
    if not card.accuracy or not all(0 <= share <= 1 for share in card.accuracy):
        raise ValueError("accuracy")


CARD_FORMAT = Format("draftlab-heads", 1, HeadsCard, 1_000_000, _check)


def read_card(file: Path) -> HeadsCard:
    """From the JSON header of a safetensors file, so that pages can read it without torch."""
    try:
        with file.open("rb") as stream:
            size = int.from_bytes(stream.read(8), "little")
            header = json.loads(stream.read(min(size, CARD_FORMAT.max_bytes)))
        return CARD_FORMAT.loads(header["__metadata__"][METADATA_KEY].encode())
    except DraftlabError as error:
        if error.code == "file_newer":
            raise
        raise DraftlabError("heads_damaged", path=file) from error
    except (OSError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise DraftlabError("heads_damaged", path=file) from error
