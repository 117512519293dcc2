"""Pretrained models, against transformers' float32 `generate`. The first run downloads 1.9 GB."""

import json
import os
from pathlib import Path
from statistics import mean

import pytest
from transformers import AutoTokenizer

from benchmarks.contenders import load
from lesson.recordings import PROMPTS
from models import catalog, hub
from models.catalog import PairChoice
from models.race import race, run_lanes, sweep
from sim.drafters.kinds import DRAFTERS
from sim.records.run import Request
from tests.tiny_models import generate, reference

pytestmark = pytest.mark.real_models


def prompts():
    """Three of the lesson's, or every fourth of a benchmark's prompt file if one is named."""
    if path := os.environ.get("DRAFTLAB_TEST_PROMPTS"):
        return [entry["prompt"] for entry in json.loads(Path(path).read_bytes())][::4]
    return [PROMPTS["explain"], PROMPTS["code"], PROMPTS["spanish"]]


def test_the_default_pair():
    pair, folder = load(PairChoice()), hub.on_disk(catalog.DEFAULT_TARGET)
    truth, tokenizer = reference(folder), AutoTokenizer.from_pretrained(folder)
    rates = {name: [] for name in DRAFTERS}
    for prompt in prompts():
        chat = [{"role": "user", "content": prompt}]
        ids = tokenizer.apply_chat_template(chat, add_generation_prompt=True)["input_ids"]
        expected = generate(truth, ids, 64)
        fixed, auto = sweep(pair, Request(prompt), [4, None])
        assert list(fixed.prompt_tokens) == ids
        assert fixed.plain.tokens == fixed.speculative.tokens == auto.speculative.tokens == expected
        assert fixed.spelling.text(expected) == tokenizer.decode(expected, skip_special_tokens=True)
        rates["model"].append(fixed.speculative.tokens_per_pass)
        for drafter in list(DRAFTERS)[1:]:
            (trace,) = run_lanes(pair, [Request(prompt, 5, drafter=drafter)])
            assert trace.tokens == expected, drafter
            rates[drafter].append(trace.tokens_per_pass)
    # Equal text would survive broken heads or caches. These would not.
    floors = {"model": 3.3, "lookup": 1.05, "medusa": 1.5, "eagle": 1.9, "dspark": 1.7}
    assert {name for name, floor in floors.items() if mean(rates[name]) < floor} == set()

    for name in PairChoice().names:
        size = sum(file.stat().st_size for file in hub.on_disk(name).iterdir())
        assert catalog.DOWNLOAD_BYTES[name] == pytest.approx(size, rel=0.005)


def test_a_pair_without_a_chat_template():
    choice = PairChoice("openai-community/gpt2", "distilbert/distilgpt2")
    run = race(load(choice), Request("The meaning of life is", 4, 32))
    assert run.prompt_tokens == (464, 3616, 286, 1204, 318)
    expected = generate(reference(hub.on_disk(choice.target)), run.prompt_tokens, 32)
    assert run.plain.tokens == run.speculative.tokens == expected
    assert run.passes_saved > 0
