import shutil

import pytest
from huggingface_hub import constants

from models import device
from models.backends.selection import BACKENDS
from models.pass_timing import time_passes
from tests.fake_hub import fake_hub


@pytest.fixture(autouse=True)
def _one_timing_pass(monkeypatch):
    lengths, _ = time_passes.__defaults__
    monkeypatch.setattr(time_passes, "__defaults__", (lengths, 0.0))


@pytest.fixture
def served(tiny, tmp_path, monkeypatch):
    """A Hub whose target is a copy that the test may damage."""
    target = shutil.copytree(tiny.target, tmp_path / "target")
    with fake_hub({"test/target": target, "test/draft": tiny.draft, "test/gated": target}) as fake:
        monkeypatch.setattr(constants, "ENDPOINT", fake.url)
        template = fake.url + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_TOKEN_PATH", str(tmp_path / "token"))
        for variable in ("HF_TOKEN", "HUGGING_FACE_HUB_TOKEN"):
            monkeypatch.delenv(variable, raising=False)
        fake.target = target
        yield fake


@pytest.fixture
def fast_machine():
    """Decided by the hardware alone, so that broken fast kernels fail a test and do not skip it."""
    return device.choose("auto") == "cpu"


@pytest.fixture(params=BACKENDS)
def kernels(request, monkeypatch, fast_machine):
    """Runs a test on each back end."""
    if BACKENDS[request.param].on_cpu_kernels and not fast_machine:
        pytest.skip("the kernels are for CPUs")
    monkeypatch.setenv("DRAFTLAB_KERNELS", request.param)
    return request.param
