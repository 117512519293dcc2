"""Logits, against an uncached pass of transformers' own model."""

import subprocess
import sys
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import GPT2Config, LlamaConfig, MistralConfig, Qwen2Config

from models.backends import selection
from models.cached import CachedModel
from models.plan import plan_pair
from models.race import race
from sim.records.run import Request
from tests.tiny_models import (
    SIZES,
    edit_json,
    generate,
    reference,
    save_model,
    save_pair,
    uncached_logits,
)
from tests.toys import refused

LINEAR = {"rope_type": "linear", "rope_theta": 1e4, "factor": 4.0}
LLAMA_3 = LINEAR | {"rope_type": "llama3", "original_max_position_embeddings": 128}
LLAMA_3 |= {"low_freq_factor": 1.0, "high_freq_factor": 4.0}


@pytest.fixture(autouse=True)
def _no_back_end_ruled_out(monkeypatch):
    monkeypatch.delenv("DRAFTLAB_KERNELS", raising=False)


@pytest.fixture
def packing(fast_machine):
    if not fast_machine:
        pytest.skip("the kernels are for CPUs")
    return import_module("models.backends.packing")


def off_by_one(packing, monkeypatch):
    right = packing.product
    monkeypatch.setattr(packing, "product", lambda *arguments: right(*arguments) + 1)


def assert_true_logits(model, truth, tokens, rows):
    expected = uncached_logits(truth, tokens)[-rows:]
    np.testing.assert_allclose(model.logits(tokens, rows), expected, atol=5e-4)


@pytest.mark.parametrize("rejected_at", range(5))
def test_a_rejection_at_each_index_leaves_no_trace_in_the_cache(tiny, kernels, rejected_at):
    network = plan_pair(tiny).load().target
    assert network.kernels == kernels
    model, truth = CachedModel(network), reference(tiny.target)
    prompt, draft = [5, 6, 7], [10, 11, 12, 13]
    assert_true_logits(model, truth, prompt + draft, 5)
    assert_true_logits(model, truth, prompt + draft[:rejected_at] + [99, 20, 21], 3)


def test_a_one_token_prompt_then_a_long_one_then_a_short_one(tiny, kernels):
    model, truth = CachedModel(plan_pair(tiny).load().target), reference(tiny.target)
    long = np.random.default_rng(0).integers(0, 256, 300).tolist()
    for tokens, rows in (([7], 1), ([7, 8], 1), ([7, 8, *long], 300), ([9], 1), ([9], 1)):
        assert_true_logits(model, truth, tokens, rows)


@pytest.mark.parametrize(
    "changes",
    [{"tie_word_embeddings": True}, {"num_key_value_heads": 4, "head_dim": 6, "vocab_size": 257}],
)
def test_other_llama_shapes_in_several_files(tmp_path, kernels, changes):
    choice = save_pair(tmp_path, LlamaConfig(**SIZES | changes), max_shard_size="20KB")
    pair = plan_pair(choice).load()
    assert pair.target.kernels == kernels
    assert_true_logits(CachedModel(pair.target), reference(choice.target), range(20), 20)


def test_the_rounded_drafter_stays_close_to_its_model(tiny, kernels):
    model = CachedModel(plan_pair(tiny).load().draft)
    stepwise = np.concatenate([model.logits(range(n + 1), 1) for n in range(30)])
    expected = uncached_logits(reference(tiny.draft), range(30))
    assert np.abs(stepwise - expected).mean() < 0.05 * expected.std()


@pytest.mark.parametrize(
    ("config", "dtype", "fastest"),
    [
        (MistralConfig(**SIZES, sliding_window=5), torch.bfloat16, "swapped"),
        (MistralConfig(**SIZES), torch.float16, "swapped"),
        (Qwen2Config(**SIZES), torch.bfloat16, "lean"),
        (LlamaConfig(**SIZES, attention_bias=True, mlp_bias=True), torch.float16, "lean"),
        (LlamaConfig(**SIZES, rope_parameters=LLAMA_3), torch.bfloat16, "lean"),
        (LlamaConfig(**SIZES, rope_parameters=LINEAR), torch.bfloat16, "lean"),
        (LlamaConfig(**SIZES), torch.float32, "static"),
        (GPT2Config(**SIZES), torch.float32, "portable"),
        (GPT2Config(**SIZES), torch.bfloat16, "portable"),
    ],
    ids=[
        "sliding-window",
        "float16",
        "qwen2",
        "biases",
        "llama3",
        "linear",
        "float32",
        "gpt2",
        "few-linear-layers",
    ],
)
def test_other_architectures_equal_generate(tmp_path, config, dtype, fastest, fast_machine):
    choice = save_pair(tmp_path, config, dtype=dtype)
    pair = plan_pair(choice).load()
    on_a_gpu = {"lean": "static", "swapped": "portable"}.get(fastest, fastest)
    assert pair.target.kernels == (fastest if fast_machine else on_a_gpu)
    run = race(pair, Request("Hello there", 4, 40))
    assert run.speculative.tokens == generate(reference(choice.target), run.prompt_tokens, 40)
    assert 0 < run.speculative.acceptance < 1
    assert_true_logits(CachedModel(pair.target), reference(choice.target), range(70), 70)


@pytest.mark.parametrize(("target", "draft"), [(260, 300), (300, 260)])
def test_one_tokenizer_with_two_embedding_widths(tmp_path, tiny, kernels, target, draft):
    folders = [
        save_model(tmp_path / str(width), LlamaConfig(**SIZES | {"vocab_size": width}))
        for width in (target, draft)
    ]
    pair = plan_pair(replace(tiny, target=folders[0], draft=folders[1])).load()
    run = race(pair, Request("Hello", 3, 40))
    assert run.speculative.tokens == generate(reference(folders[0]), run.prompt_tokens, 40)


def test_the_generation_config_gives_its_end_tokens_and_nothing_else(tmp_path):
    choice = save_pair(tmp_path)
    before = race(plan_pair(choice).load(), Request("Hello", 4, 40)).plain.tokens
    assert len(set(before)) < len(before)  # a penalty would have something to act on
    path = Path(choice.target, "generation_config.json")
    edit_json(path, repetition_penalty=5.0, do_sample=True, eos_token_id=[258, before[9]])
    run = race(plan_pair(choice).load(), Request("Hello", 4, 40))
    assert run.plain.tokens == run.speculative.tokens == before[: before.index(before[9]) + 1]


def test_a_cpu_gets_the_lean_kernels_unasked(tiny, fast_machine):
    pair = plan_pair(tiny).load()
    assert pair.target.kernels == pair.draft.kernels == ("lean" if fast_machine else "static")


def test_a_back_end_is_one_entry_in_the_table(tiny, monkeypatch):
    portable = selection.BACKENDS["portable"]
    table = {
        "unfit": replace(portable, applies=lambda spec, device: False),
        "declines": replace(portable, load=lambda *_: None, target_bytes=7, draft_bytes=9),
        "new": portable,
    }
    monkeypatch.setattr(selection, "BACKENDS", table | selection.BACKENDS)
    plan = plan_pair(tiny)
    needed = [selection.bytes_needed(plan.target, "cpu", exact=exact) for exact in (True, False)]
    assert needed == [7 * plan.target.parameters, 9 * plan.target.parameters]
    assert plan.load().target.kernels == "new"
    monkeypatch.setenv("DRAFTLAB_KERNELS", "absent")
    with refused("choice"):
        plan_pair(tiny)


def test_a_swap_that_changes_the_logits_is_undone(tiny, packing, monkeypatch):
    assert packing.works()
    monkeypatch.setenv("DRAFTLAB_KERNELS", "swapped")
    off_by_one(packing, monkeypatch)
    network = plan_pair(tiny).load().target
    assert network.kernels == "static"
    assert_true_logits(CachedModel(network), reference(tiny.target), range(9), 9)


def test_with_a_wrong_product_torch_does_the_work(tiny, packing, monkeypatch):
    monkeypatch.setattr(packing, "works", packing.works.__wrapped__)
    off_by_one(packing, monkeypatch)
    assert plan_pair(tiny).load().target.kernels == "static"


def test_without_numba_torch_does_the_work(tiny):
    """In a fresh process, where no module has imported numba yet."""
    script = (
        "import sys; sys.modules['numba'] = None\n"
        "from models.catalog import PairChoice\n"
        "from models.planning import fresh_plan\n"
        "from models.race import Request, race\n"
        "pair = fresh_plan(PairChoice(*sys.argv[1:], 'cpu')).load()\n"
        "print(pair.target.kernels, race(pair, Request('Hi', 2, 8)).identical)"
    )
    command = [sys.executable, "-c", script, tiny.target, tiny.draft]
    output = subprocess.check_output(command, cwd=Path(__file__).parents[2], text=True)
    assert output.split() == ["static", "True"]
