from pathlib import Path

from models import best_setup
from models.best_setup import Findings, Setup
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
    assert best_setup.conclude(setups) == Findings(setups[1])
    assert best_setup.conclude([*setups, Setup(large, "model", 1.5, 40)]).best.choice == large


def test_the_cpu_replaces_a_gpu_only_if_it_was_measured_against_it():
    on_cpu, on_gpu = (
        Setup(PairChoice(device="cpu"), "model", 1.02, 50),
        Setup(PairChoice(), "model", 1, 9),
    )
    assert best_setup.conclude([on_cpu]) == Findings()
    assert best_setup.conclude([on_gpu, on_cpu]) == Findings(None, (DEFAULT_TARGET,))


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
