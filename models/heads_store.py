"""Which trained heads there are, shipped or the user's own. No torch is needed."""

import shlex
from pathlib import Path

from models.folders import data_folder
from sim.errors import DraftlabError
from sim.records.heads_card import read_card

SHIPPED_HEADS = Path(__file__).resolve().parent.parent / "assets" / "heads"


def own_heads(drafter: str, fingerprint: str) -> Path:
    return data_folder() / "heads" / fingerprint / f"{drafter}.safetensors"


def shipped(drafter: str) -> list[Path]:
    """The default target's file has the drafter's name alone, and the others add their size."""
    return sorted(SHIPPED_HEADS.glob(f"{drafter}*.safetensors"))


def find_heads(drafter: str, target: str, fingerprint: str | None = None) -> Path:
    """The user's own before the shipped ones. Until the target is downloaded, its name must do."""
    own = sorted(data_folder().glob(f"heads/{fingerprint or '*'}/{drafter}.safetensors"))
    for file in [*own, *shipped(drafter)]:
        card = read_card(file)
        fits = card.fingerprint == fingerprint if fingerprint else card.target == target
        if fits and card.drafter == drafter:
            return file
    command = f"draftlab train --drafter {drafter} --target {shlex.quote(target)}"
    raise DraftlabError("wrong_heads", drafter=drafter, target=target, command=command)
