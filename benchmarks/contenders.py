"""The ways of decoding that are compared."""

import os
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Any
from unittest.mock import patch

from models.catalog import PairChoice
from sim.drafters.kinds import NO_DRAFTER
from sim.records.run import Request
from sim.trace import Trace

if TYPE_CHECKING:
    from models.pair import Pair

NEW_TOKENS = 64
FIXED_WINDOW = 4
Contender = Callable[[str], Sequence[int] | Trace]


def load(choice: PairChoice, kernels: str = "") -> "Pair":
    from models.plan import plan_pair

    with patch.dict(os.environ, {"DRAFTLAB_KERNELS": kernels} if kernels else {}):
        plan = plan_pair(choice)
        plan.download(lambda done, total: None)
        pair = plan.load()
    if pair.fallbacks or kernels not in ("", pair.target.kernels):
        raise SystemExit(f"It ran {pair.target.kernels} on {pair.target.device}: {pair.fallbacks}")
    return pair


def our_mode(pair: "Pair", drafter: str, window: int | None = None) -> Contender:
    from models.race import run_lanes

    return lambda text: run_lanes(pair, [Request(text, window, NEW_TOKENS, drafter=drafter)])[0]


def ours(pair: "Pair", label: str = "ours") -> dict[str, Contender]:
    return {
        f"{label} plain": our_mode(pair, NO_DRAFTER),
        f"{label} window {FIXED_WINDOW}": our_mode(pair, "model", FIXED_WINDOW),
        f"{label} auto": our_mode(pair, "model"),
    }


def stock(choice: PairChoice, dtype: str) -> dict[str, Contender]:
    """transformers' own `generate` with its defaults, alone and with the draft as assistant."""
    import torch
    from transformers import AutoModelForCausalLM, AutoTokenizer

    from models import device
    from models.vocabulary import Vocabulary

    where = device.choose(choice.device)
    vocabulary = Vocabulary(AutoTokenizer.from_pretrained(choice.target))
    models: list[Any] = [
        AutoModelForCausalLM.from_pretrained(name, dtype=getattr(torch, dtype), use_kernels=False)
        for name in (choice.target, choice.draft)
    ]
    target, draft = (model.to(where) for model in models)

    def generate(prompt: str, **options: object) -> Sequence[int]:
        ids = torch.tensor([vocabulary.encode_prompt(prompt)], device=where)
        output = target.generate(
            ids,
            attention_mask=torch.ones_like(ids),
            max_new_tokens=NEW_TOKENS,
            do_sample=False,
            **options,
        )
        return list(output[0, ids.shape[1] :].tolist())  # the copy waits for the device

    for assistant in (None, draft):  # warm up
        target.generate(
            torch.tensor([[1, 2]], device=where), max_new_tokens=4, assistant_model=assistant
        )
    return {
        f"transformers {dtype} plain": generate,
        f"transformers {dtype} assisted": lambda prompt: generate(prompt, assistant_model=draft),
    }
