"""What the pages do with the model that runs in the browser."""

from dataclasses import replace

import pytest

from lesson.recordings import recorded_run
from lesson.runs import findings, staging
from sim.records.run import IN_A_BROWSER, RUN_FORMAT
from tests.ui.tabs import Tab

ON_A_CPU = recorded_run("eagle-on-explain")
IN_A_TAB = replace(ON_A_CPU, origin=replace(ON_A_CPU.origin, hardware=IN_A_BROWSER))


def slowed(run, times):
    rounds = tuple(
        replace(each, seconds=times * each.seconds, verify_seconds=times * each.verify_seconds)
        for each in run.speculative.rounds
    )
    return replace(run, speculative=replace(run.speculative, rounds=rounds))


@pytest.mark.parametrize(("own_model", "offered"), [("ready", True), (None, False)])
def test_the_story_and_the_race_offer_it_only_where_it_can_be_had(own_model, offered):
    for address in ("home?step=own", "live"):
        assert ("live-form" in Tab(address, own_model=own_model).views) == offered
    assert ("step=own" in Tab("home?step=easy", own_model=own_model).markup) == offered


def test_a_student_keeps_their_own_run_but_cannot_pass_another_off_as_live():
    tab = Tab("live", own_model="ready", key="missing")
    tab.send(tab.action("live-form", run=RUN_FORMAT.dumps(ON_A_CPU)))
    assert tab.views["race"]["data"]["provenance"]["source"] == "recorded"
    tab.send(tab.action("live-form", run=RUN_FORMAT.dumps(IN_A_TAB)))
    tab.reload()
    assert tab.views["race"]["data"]["provenance"]["source"] == "live"


@pytest.mark.parametrize(("times", "is_a_catch"), [(1, False), (3, True)])
def test_a_run_is_judged_in_passes_and_its_clock_is_told_as_it_was(texts, times, is_a_catch):
    run = slowed(IN_A_TAB, times)
    staged, (remark,) = staging.race(run, texts), findings.remarks(run, texts)
    assert [each.name for each in findings.findings(run, texts)] == ["passes", "sameness"]
    assert staged["outcome"] == "fewer_passes"
    assert sum(r["draft"] + r["verify"] for r in staged["rounds"]) == run.speculative.target_passes
    assert f"{run.speculative.seconds:.1f} s with guesses" in remark
    assert ("the catch" in remark) == is_a_catch


def test_it_takes_over_a_game_that_has_begun_only_when_asked():
    tab = Tab("live?step=drafter", own_model="ready")

    def after(**action):
        tab.send(tab.action("drafting-game", **action))
        data = tab.views["drafting-game"]["data"]
        return len(data["rows"]), data["own_game"] is not None

    assert after(guess="zzz", turn=0) == (1, False)
    assert after(own=True, quiet=True) == (1, False)
    assert after(own=True) == (0, True)
    tab.services["own_model"] = None  # as after a new export without it
    assert after(guess="zzz", turn=0) == (1, False)
