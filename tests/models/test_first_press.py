"""The default device and drafter. To torch, "cpu:0" is the CPU, and to Draftlab it is a GPU."""

import json
from dataclasses import replace
from pathlib import Path

import pytest

from cli.loading import load_pair
from cli.main import run
from lesson.texts import texts_for
from models import best_setup, device, first_press
from models.best_setup import FINDINGS_FORMAT, Findings, Setup
from models.catalog import LARGE_TARGET, PairChoice
from models.plan import Plan, plan_pair
from sim.errors import DraftlabError
from tests.toys import refused

FIXTURES = Path(__file__).parents[1] / "fixtures"
GPU = "cpu:0"


class Machine:
    """Its races are real, but their speedups are replaced, since a test cannot trust a clock."""

    def __init__(self, monkeypatch):
        self.speedups, self.loads, self.timings = {}, [], []
        summarised, load = first_press.summarised, Plan._load

        def scripted(pair, runs):
            self.timings.append(where := pair.choice.device)
            return [
                replace(setup, speedup=self.speedups.get((where, setup.drafter), 1.0))
                for setup in summarised(pair, runs)
            ]

        monkeypatch.setattr(first_press, "summarised", scripted)
        monkeypatch.setattr(Plan, "_load", lambda p: self.loads.append(p.device) or load(p))
        monkeypatch.setattr(device, "present", lambda: [GPU, "cpu"])


@pytest.fixture
def machine(monkeypatch, tmp_path):
    monkeypatch.setattr(best_setup, "file", lambda: tmp_path / "best-setup.json")
    return Machine(monkeypatch)


def loaded(choice):
    return first_press.load(plan_pair(choice), lambda: None)


@pytest.mark.parametrize(
    ("on_gpu", "wins", "loads"), [(0.6, "cpu", [GPU, "cpu"]), (1.9, GPU, [GPU, "cpu", GPU])]
)
def test_the_device_that_gains_more_is_taken_and_remembered(tiny, machine, on_gpu, wins, loads):
    machine.speedups = {(GPU, "model"): on_gpu, ("cpu", "model"): 1.4, (GPU, "lookup"): 1.5}
    first, again = loaded(tiny), loaded(tiny)
    assert first.target.device == again.target.device == wins
    assert first.gains == again.gains == {GPU: on_gpu, "cpu": 1.4}
    assert (machine.loads, machine.timings) == ([*loads, wins], [GPU, "cpu"])


@pytest.mark.parametrize(("language", "said"), [("en", "machine's CPU"), ("es", "en la CPU de")])
def test_the_command_line_says_which_and_why(tiny, machine, capsys, language, said):
    machine.speedups = {(GPU, "model"): 0.61, ("cpu", "model"): 1.42}
    load_pair(tiny, texts_for(language))
    (line,) = (line for line in capsys.readouterr().err.splitlines() if said in line)
    assert line.index("42×") < line.index("61×")


@pytest.mark.parametrize("named", [GPU, "cpu"])
def test_a_named_device_is_taken_without_a_race(tiny, machine, named):
    pair = loaded(replace(tiny, device=named))
    assert (pair.target.device, pair.gains, machine.timings) == (named, {}, [])


def test_a_target_too_large_for_a_cpu_stays_on_the_gpu(tiny, machine, monkeypatch):
    monkeypatch.setattr("models.plan._MOST_PARAMETERS_ON_A_CPU", 1000)
    assert (loaded(tiny).target.device, machine.timings) == (GPU, [])


def test_a_gpu_that_has_gone_is_not_asked_for(tiny, machine, monkeypatch):
    machine.speedups = {(GPU, "model"): 2}
    assert loaded(tiny).target.device == GPU
    monkeypatch.setattr(device, "present", lambda: ["cpu"])
    assert (loaded(tiny).target.device, loaded(tiny).gains) == ("cpu", {})


def test_a_stopped_race_is_not_remembered(tiny, machine):
    ticks = iter(range(5))

    def tick():
        if next(ticks, None) is None:
            raise DraftlabError("stopped")

    with refused("stopped"):
        first_press.load(plan_pair(tiny), tick)
    assert best_setup.remembered() == Findings()


def test_drafters_are_timed_once_and_again_when_heads_come_or_go(
    tiny, tiny_heads, machine, monkeypatch, tmp_path
):
    def fastest(data):
        monkeypatch.setenv("DRAFTLAB_DATA", str(data))
        return first_press.timed(loaded(replace(tiny, device="cpu")), lambda: None)[0].drafter

    machine.speedups = {("cpu", "lookup"): 1.2, ("cpu", "eagle"): 1.5}
    winners = [fastest(data) for data in (tmp_path, tmp_path, tiny_heads, tiny_heads, tmp_path)]
    assert winners == ["lookup", "lookup", "eagle", "eagle", "lookup"]
    assert len(machine.timings) == 2


def test_where_nothing_can_be_written_a_pair_is_still_timed_only_once(tiny, machine, monkeypatch):
    monkeypatch.setattr(best_setup, "file", lambda: Path(tiny.target, "config.json", "x"))
    pair = loaded(replace(tiny, device="cpu"))
    assert first_press.timed(pair, lambda: None) == first_press.timed(pair, lambda: None)
    assert machine.timings == ["cpu"]


def test_the_check_times_both_devices_afresh_and_the_next_load_follows(tiny, machine, capsys):
    machine.speedups = {("cpu", "model"): 1.4}
    assert loaded(tiny).target.device == "cpu"
    machine.speedups = {(GPU, "model"): 1.6, ("cpu", "lookup"): 3}
    assert run(["check", "--json", "--target", tiny.target, "--draft", tiny.draft]) == 0
    report = json.loads(capsys.readouterr().out)
    assert (report["kernels"], report["best"]["device"]) == ("static", GPU)
    assert {setup["device"] for setup in report["tried"]} == {GPU, "cpu"}
    assert (loaded(tiny).target.device, len(machine.timings)) == (GPU, 4)


def test_both_versions_open_whole():
    first, second = (
        FINDINGS_FORMAT.loads((FIXTURES / f"best-setup-v{n}.json").read_bytes()) for n in (1, 2)
    )
    best = Setup(PairChoice(LARGE_TARGET, device="cpu"), "model", 1.5, 12)
    assert first == Findings(best, (LARGE_TARGET,))
    assert second == Findings(
        best, (), (best, Setup(replace(best.choice, device="mps"), "lookup", 1.1, 30))
    )


def test_a_verdict_of_version_1_holds_until_the_gpu_is_timed_again(tiny, machine):
    best_setup.remember(old := Findings(faster_on_cpu=(tiny.target,)))
    assert (loaded(tiny).target.device, machine.timings) == ("cpu", [])
    on_cpu, on_gpu = (Setup(replace(tiny, device=d), "model", 1, 1) for d in ("cpu", GPU))
    assert old.including([on_cpu]).faster_on_cpu == (tiny.target,)
    assert old.including([on_gpu]).faster_on_cpu == ()
