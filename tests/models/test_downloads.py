"""How downloads and the cache behave, against a Hub of our own on loopback."""

import os
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import huggingface_hub
import pytest
from huggingface_hub import constants

from benchmarks.stage import free_port
from lesson.texts import texts_for
from models import hub
from models.catalog import PairChoice
from models.plan import plan_pair
from sim.errors import DraftlabError
from tests.toys import refused

ON_HUB = PairChoice("test/target", "test/draft")
TEMPLATE = "<user>{{ messages[0].content }}<bot>"


def fetch(name="test/target"):
    source = hub.locate(name)
    hub.download([source], lambda *_: None)
    return source.folder


def assert_explained(code, name="test/target"):
    with refused(code) as caught:
        fetch(name)
    for language in ("en", "es"):
        assert name in texts_for(language)(f"errors.{code}", **caught.value.values)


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


@pytest.mark.parametrize(
    "request_",
    ["/api/", "/tree/", "/config.json", "/model.safetensors", "GET /test/target/resolve"],
)
@pytest.mark.parametrize(
    ("status", "code"),
    [(403, "download_forbidden"), (402, "rate_limited"), (429, "rate_limited"), (503, "hub_down")],
)
def test_a_refusal_names_its_cause_at_every_step(served, monkeypatch, request_, status, code):
    no_waiting = SimpleNamespace(**vars(time) | {"sleep": lambda _: None})
    monkeypatch.setattr("huggingface_hub.utils._http.time", no_waiting)
    served.refusals[request_] = status
    assert_explained(code)


def test_a_stale_token_blocks_only_what_needs_a_token(served, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "hf_made_up")
    assert_explained("unknown_model", "test/private")
    assert_explained("gated_model", "test/gated")
    served.rejects_tokens = True
    assert_explained("stale_token", "test/private")
    assert_explained("stale_token", "test/gated")
    assert fetch() == hub.on_disk("test/target")


def test_offline_mode_is_named(served, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_explained("offline_mode")


@pytest.mark.parametrize(
    "file", ["chat_template.jinja", "generation_config.json", "tokenizer.json"]
)
@pytest.mark.parametrize("how", ["deleted", "left out by another program"])
def test_a_cache_that_lacks_a_small_file_is_completed(served, file, how):
    (served.target / "chat_template.jinja").write_text(TEMPLATE)
    if how == "deleted":
        (fetch() / file).unlink()
    else:
        huggingface_hub.snapshot_download("test/target", ignore_patterns=file)
    served.requests.clear()
    assert (hub.on_disk("test/target"), served.requests) == (None, [])
    plan = plan_pair(replace(ON_HUB, draft=""))
    assert plan.download_bytes == 0
    assert (hub.on_disk("test/target") / file).is_file()
    vocabulary = plan.target.vocabulary
    assert vocabulary.encode_prompt("Hi") == vocabulary.encode("<user>Hi<bot>")


def test_small_files_that_failed_to_arrive_after_the_weights_are_not_forgotten(served):
    (served.target / "chat_template.jinja").write_text(TEMPLATE)
    huggingface_hub.hf_hub_download("test/target", "model.safetensors")
    served.refusals["chat_template"] = 403
    assert_explained("download_forbidden")
    assert hub.on_disk("test/target") is None


@pytest.mark.parametrize("has_template", [False, True])
def test_a_cache_filled_file_by_file_needs_no_network(served, has_template):
    """Version 0.1.0 left such caches, which hold no listing of the repository."""
    if has_template:
        (served.target / "chat_template.jinja").write_text(TEMPLATE)
    for file in served.target.iterdir():
        huggingface_hub.hf_hub_download("test/target", file.name)
    served.requests.clear()
    assert plan_pair(replace(ON_HUB, draft="")).load().origin.target == "test/target"
    assert served.requests == []
    (hub.on_disk("test/target") / "tokenizer.json").unlink()
    assert hub.on_disk("test/target") is None


def test_a_partial_file_is_removed_once_its_process_is_dead(served):
    def partial_files():
        return list(Path(constants.HF_HUB_CACHE).rglob("*.incomplete"))

    served.delay = 60
    script = "from models import hub; hub.download([hub.locate('test/target')], print)"
    environment = os.environ | {
        "HF_ENDPOINT": served.url,
        "HF_HUB_CACHE": constants.HF_HUB_CACHE,
        "HF_TOKEN_PATH": constants.HF_TOKEN_PATH,
    }
    root = Path(__file__).parents[2]
    with subprocess.Popen([sys.executable, "-c", script], env=environment, cwd=root) as other:
        try:
            while not served.weights_fetched():
                assert other.poll() is None
                time.sleep(0.05)
            hub.locate("test/target")
            assert len(partial_files()) == 1
        finally:
            other.kill()
    assert len(partial_files()) == 1
    hub.locate("test/target")
    assert partial_files() == []
