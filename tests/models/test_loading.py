"""What is refused, and how downloads behave, against a Hub of our own on loopback."""

import shutil
from dataclasses import replace
from pathlib import Path

import pytest
import torch
from huggingface_hub import constants
from safetensors.torch import load_file, save_file
from transformers import BertConfig, LlamaConfig, MambaConfig, T5Config

from benchmarks.stage import free_port
from models import device, hub
from models.catalog import PairChoice
from models.pair import plan_pair
from sim.errors import DraftlabError
from tests.fake_hub import fake_hub
from tests.tiny_models import SIZES, byte_tokenizer, edit_json
from tests.toys import refused

ON_HUB = PairChoice("test/target", "test/draft")


@pytest.fixture
def served(tiny, tmp_path, monkeypatch):
    """A Hub whose target is a copy that the test may damage."""
    target = shutil.copytree(tiny.target, tmp_path / "target")
    with fake_hub({"test/target": target, "test/draft": tiny.draft, "test/gated": target}) as fake:
        monkeypatch.setattr(constants, "ENDPOINT", fake.url)
        template = fake.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        fake.target = target
        yield fake


def test_the_size_is_known_first_and_afterwards_no_network_is_needed(served, tiny):
    plan = plan_pair(ON_HUB)
    size = sum(Path(folder, "model.safetensors").stat().st_size for folder in tiny.names)
    assert (plan.download_bytes, served.weights_fetched()) == (size, [])
    assert hub.on_disk("test/target") is None
    progress = []
    plan.download(lambda done, total: progress.append((done, total)))
    assert (progress[0], progress[-1]) == ((0, size), (size, size))
    served.requests.clear()
    assert plan_pair(ON_HUB).load().origin.target == "test/target"
    assert served.requests == []


def test_a_failed_or_stopped_download_can_be_tried_again(served):
    def stop(done, total):
        if done:
            raise DraftlabError("stopped")

    with refused("stopped"):
        plan_pair(ON_HUB).download(stop)
    served.broken = True
    with refused("download_failed"):
        plan_pair(ON_HUB).download(lambda *_: None)
    served.broken = False
    plan_pair(ON_HUB).download(lambda *_: None)
    assert plan_pair(ON_HUB).download_bytes == 0


def test_no_network(served, monkeypatch):
    monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{free_port()}")
    with refused("download_failed"):
        plan_pair(ON_HUB)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("test/absent", "unknown_model"),
        ("./no/such/folder", "unknown_model"),
        ("", "unknown_model"),
        ("test/gated", "gated_model"),
    ],
)
def test_ids_that_cannot_be_had(served, name, code):
    with refused(code):
        plan_pair(replace(ON_HUB, target=name))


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
