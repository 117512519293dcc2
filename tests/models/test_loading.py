"""Which models are refused, in a folder or on a Hub of our own on loopback."""

import shutil
from dataclasses import replace

import pytest
import torch
from safetensors.torch import load_file, save_file
from transformers import (
    BertConfig,
    LlamaConfig,
    MambaConfig,
    MixtralConfig,
    PreTrainedModel,
    T5Config,
)
from transformers.integrations import hub_kernels

from models import device
from models.catalog import PairChoice
from models.plan import plan_pair
from models.race import race
from models.training.batched import BatchedTarget
from sim.records.run import Request
from tests.tiny_models import SIZES, byte_tokenizer, edit_json, save_model
from tests.toys import refused

ON_HUB = PairChoice("test/target", "test/draft")


def pickled(folder):
    (folder / "model.safetensors").rename(folder / "pytorch_model.bin")


def with_remote_code(folder):
    (folder / "trap.py").write_text("raise SystemExit('remote code ran')")
    edit_json(folder / "config.json", model_type="trap", auto_map={"AutoConfig": "trap.Config"})


@pytest.mark.parametrize("where", ["hub", "folder"])
@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (pickled, "no_safetensors"),
        (with_remote_code, "remote_code"),
        (byte_tokenizer(reverse=True).save_pretrained, "different_tokenizers"),
        (MambaConfig(vocab_size=260).save_pretrained, "uncroppable_cache"),
        (T5Config().save_pretrained, "not_decoder_only"),
        (BertConfig().save_pretrained, "not_decoder_only"),
        (LlamaConfig(**SIZES | {"hidden_size": 2**20}).save_pretrained, "too_little_memory"),
        (
            lambda f: edit_json(f / "config.json", quantization_config={"bits": 4}),
            "quantised_model",
        ),
        (lambda f: (f / "config.json").write_text("{"), "model_damaged"),
        (lambda f: (f / "config.json").unlink(), "not_a_model"),
    ],
)
def test_unsuitable_models_are_refused_before_their_weights_download(served, damage, code, where):
    damage(served.target)
    with refused(code):
        plan_pair(ON_HUB if where == "hub" else replace(ON_HUB, target=str(served.target)))
    assert served.weights_fetched() == []


@pytest.mark.parametrize(
    ("damage", "code"),
    [
        (lambda weights: weights.pop("model.norm.weight"), "model_damaged"),
        (
            lambda weights: weights.update({"model.norm.weight": torch.ones(3).half()}),
            "model_damaged",
        ),
        (lambda weights: weights["model.norm.weight"].fill_(torch.nan), "bad_logits"),
        (
            lambda weights: weights["model.layers.0.mlp.up_proj.weight"].fill_(torch.nan),
            "bad_logits",
        ),
    ],
)
def test_damaged_weights(served, tiny, kernels, damage, code):
    path = served.target / "model.safetensors"
    weights = {name: tensor.clone() for name, tensor in load_file(path).items()}
    damage(weights)
    save_file(weights, path)
    with refused(code):
        plan_pair(replace(tiny, target=str(served.target))).load()


def test_no_load_asks_for_hub_kernels(tiny, kernels, monkeypatch):
    assert not hub_kernels._kernels_enabled()
    monkeypatch.setenv("USE_HUB_KERNELS", "YES")
    asked = []
    monkeypatch.setattr(PreTrainedModel, "set_use_kernels", lambda _, on, *rest: asked.append(on))
    plan = plan_pair(tiny)
    plan.load()
    BatchedTarget(plan.target, "cpu")
    assert set(asked) == {False}


def test_kernels_that_a_config_names_are_ignored(served, tmp_path):
    folder = save_model(tmp_path / "experts", MixtralConfig(**SIZES, num_local_experts=2))
    edit_json(
        tmp_path / "experts" / "config.json",
        attn_implementation="test/attention",
        experts_implementation="sonicmoe",
    )
    assert race(plan_pair(PairChoice(folder, folder)).load(), Request("Hi", 2, 8)).identical
    assert served.requests == []


@pytest.mark.parametrize(
    ("special", "template", "ends", "accepted"),
    [
        (True, None, [256], True),
        (True, "{{ messages[0].content }}<end>", [256], True),
        (True, "{{ messages[0].content }}<ours>", [256], False),
        (True, None, [256, 257], False),
        (False, None, [256], False),
    ],
    ids=["unused", "unused-chat", "in-the-template", "an-end-token", "ordinary"],
)
def test_only_an_unused_special_token_may_be_renamed(
    tiny, tmp_path, special, template, ends, accepted
):
    for source, name in ((tiny.target, "ours"), (tiny.draft, "theirs")):
        tokenizer = byte_tokenizer()
        tokenizer.add_tokens([f"<{name}>"], special_tokens=special)
        tokenizer.chat_template = template
        tokenizer.save_pretrained(shutil.copytree(source, tmp_path / name))
    edit_json(tmp_path / "ours" / "generation_config.json", eos_token_id=ends)
    choice = PairChoice(str(tmp_path / "ours"), str(tmp_path / "theirs"))
    if accepted:
        assert race(plan_pair(choice).load(), Request("Hi", 2, 8)).identical
    else:
        with refused("different_tokenizers") as caught:
            plan_pair(choice)
        assert caught.value.values["token"] == 257


def test_a_weights_file_cut_short(served, tiny):
    path = served.target / "model.safetensors"
    path.write_bytes(path.read_bytes()[:-100])
    with refused("model_damaged"):
        plan_pair(replace(tiny, target=str(served.target))).load()


def test_a_full_disk(served, monkeypatch):
    plan, usage = plan_pair(ON_HUB), shutil.disk_usage(".")
    monkeypatch.setattr(shutil, "disk_usage", lambda _: usage._replace(free=10))
    with refused("disk_space"):
        plan.download(lambda *_: None)


def test_memory_that_runs_out_later():
    with refused("out_of_memory"), device.memory_errors_explained():
        torch.empty(2**50)


@pytest.mark.parametrize(
    ("cuda", "mps", "chosen"), [(True, True, "cuda"), (False, True, "mps"), (False, False, "cpu")]
)
def test_the_device_is_chosen_or_refused(monkeypatch, cuda, mps, chosen):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: cuda)
    monkeypatch.setattr(torch.backends.mps, "is_available", lambda: mps)
    assert device.choose("auto") == chosen
    if not cuda:
        with refused("absent_device"):
            device.choose("cuda")
