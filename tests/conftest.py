import pytest
from hypothesis import settings

from lesson.texts import texts_for

settings.register_profile("quick", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("quick")


@pytest.fixture(autouse=True)
def _english(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C.UTF-8")


@pytest.fixture
def texts():
    return texts_for("en")


@pytest.fixture(scope="session")
def tiny(tmp_path_factory):
    """Folders of a tiny random target and of a noisy copy of it, which drafts."""
    from tests.tiny_models import save_pair

    return save_pair(tmp_path_factory.mktemp("tiny"))
