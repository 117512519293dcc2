from pathlib import Path

from models import best_setup
from models.best_setup import Setup
from models.catalog import DEFAULT_TARGET, LARGE_TARGET, PairChoice
from ui.live.session import offered_pairs

FIXTURE = Path(__file__).parents[1] / "fixtures" / "best-setup-v1.json"


def test_a_slow_device_does_not_win_by_its_larger_speedup():
    gpu, cpu, large = PairChoice(), PairChoice(device="cpu"), PairChoice(LARGE_TARGET)
    setups = [
        Setup(gpu, "model", 0.8, 80),
        Setup(gpu, "eagle", 1.2, 120),
        Setup(cpu, "eagle", 2, 50),
    ]
    assert best_setup.best_of(setups) == setups[1]
    assert best_setup.best_of([*setups, Setup(large, "model", 1.5, 40)]).choice == large


def test_the_page_takes_the_remembered_device_unless_one_was_asked_for(tmp_path, monkeypatch):
    def offered():
        return [(pair.target, pair.device) for pair in offered_pairs()]

    monkeypatch.setenv("DRAFTLAB_DATA", str(tmp_path))
    best_setup.file().write_text("{")
    assert offered() == [(DEFAULT_TARGET, "auto"), (LARGE_TARGET, "auto")]
    best_setup.file().write_bytes(FIXTURE.read_bytes())
    assert offered() == [(DEFAULT_TARGET, "auto"), (LARGE_TARGET, "cpu")]
    monkeypatch.setenv("DRAFTLAB_DEVICE", "cuda")
    assert offered() == [(DEFAULT_TARGET, "cuda"), (LARGE_TARGET, "cuda")]
