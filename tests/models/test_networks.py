"""Logits, against an uncached pass of transformers' own model."""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch
from transformers import GPT2Config, LlamaConfig, MistralConfig, Qwen2Config

from models.cached import CachedModel
from models.pair import plan_pair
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
        (Qwen2Config(**SIZES), torch.bfloat16, "swapped"),
        (LlamaConfig(**SIZES, attention_bias=True), torch.float16, "swapped"),
        (LlamaConfig(**SIZES), torch.float32, "portable"),
        (GPT2Config(**SIZES), torch.float32, "portable"),
    ],
    ids=["sliding-window", "qwen2", "biases", "float32", "gpt2"],
)
def test_other_architectures_equal_generate(tmp_path, config, dtype, fastest):
    choice = save_pair(tmp_path, config, dtype=dtype)
    pair = plan_pair(choice).load()
    assert pair.target.kernels in (fastest, "portable")
    run = race(pair, Request("Hello there", 4, 40))
    assert run.speculative.tokens == generate(reference(choice.target), run.prompt_tokens, 40)
    assert 0 < run.speculative.acceptance < 1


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


def test_without_the_packed_product_the_portable_path_is_used(tiny, monkeypatch):
    linear = pytest.importorskip("models.backends.linear")
    monkeypatch.setattr(linear, "works", linear.works.__wrapped__)
    monkeypatch.setattr(linear, "packed", lambda weight: torch.ops.quantized.gone(weight))
    assert plan_pair(tiny).load().target.kernels == "portable"
    monkeypatch.setattr(linear, "packed", lambda weight: lambda x: x @ weight.numpy().T + 1)
    assert plan_pair(tiny).load().target.kernels == "portable"


def test_without_numba_the_portable_path_is_used(tiny, monkeypatch):
    monkeypatch.setitem(sys.modules, "numba", None)
    for name in ("kernels", "linear", "llama"):
        monkeypatch.setitem(sys.modules, f"models.backends.{name}", None)
        monkeypatch.delattr(f"models.backends.{name}", raising=False)
    assert plan_pair(tiny).load().target.kernels == "portable"


def test_the_compiled_activation_is_accurate_and_lets_nan_through():
    kernels = pytest.importorskip("models.backends.kernels")
    gates = np.concatenate([np.linspace(-80, 200, 9999), [np.nan]]).astype(np.float32)
    result = kernels.gated_silu(np.concatenate([gates, np.ones_like(gates)])[None])[0]
    np.testing.assert_allclose(result, gates / (1 + np.exp(-gates.astype(float))), rtol=5e-7)
