from dataclasses import replace

import pytest

from lesson import recordings
from lesson.recordings import RECIPES, recorded_run
from lesson.runs import findings
from lesson.runs.draft_trees import drawn_rounds
from lesson.runs.rows import label, token_rows
from lesson.texts import languages, texts_for
from sim.records.run import Request
from sim.records.token_bytes import TokenBytes
from sim.trace import Choice, Trace
from tests.runs import timed_run


def said(run, texts):
    return [finding.headline for finding in findings.findings(run, texts)]


def test_passes_and_seconds_are_separate_claims(texts):
    assert said(timed_run(), texts) == ["6 passes saved", "2.30 s saved", "Identical answers"]
    lost = timed_run(draft=1.0, verify=1.0)
    assert said(lost, texts) == ["6 passes saved", "1.00 s lost", "Identical answers"]
    assert "guessing took too long" in findings.remarks(lost, texts)[0]


def test_sampling_never_claims_identical_even_when_the_words_match(texts):
    assert said(timed_run(temperature=0.7), texts)[-1] == "Same distribution"


def test_a_greedy_difference_is_never_hidden(texts):
    run = timed_run()
    near_tie = ((Choice(25, -0.7), Choice(0, -0.7004)),)
    first = replace(run.plain.rounds[0], added=25, target_favourites=near_tie)
    run = replace(run, plain=Trace((first, *run.plain.rounds[1:]), "length"))
    finding = findings.findings(run, texts)[-1]
    assert finding.headline == "Not identical"
    assert finding.detail.startswith("Token 1 is “z” (id 25) when the big model works alone")
    assert "0.000400" in finding.detail


def test_labels_make_the_invisible_visible(texts):
    spelled = {"0": " cat", "1": "%0A", "2": "  ", "3": "%C3", "4": "%B1", "5": ""}
    spelling = TokenBytes(spelled, (5,))
    labels = [label(spelling, range(token), token, texts) for token in range(6)]
    assert labels == ["cat", "↵", "··", "…", "ñ", "[end]"]


def test_a_rejected_token_shows_what_each_model_wanted(texts):
    run = recorded_run("explain")
    row = next(
        r for r in token_rows(run.speculative, run.spelling, texts) if r[-1]["fate"] == "correction"
    )
    rejected = next(token for token in row if token["fate"] == "rejected")
    assert rejected["draft"][0]["label"] == rejected["label"]
    assert rejected["target"][0]["label"] == row[-1]["label"] != rejected["label"]


@pytest.mark.parametrize("name", RECIPES)
def test_a_recording_is_what_its_recipe_asks_for(name):
    run = recorded_run(name)
    assert run.request == RECIPES[name].request
    assert run.finished
    assert run.identical or run.request.temperature > 0


@pytest.mark.parametrize("prompt", recordings.PROMPTS)
def test_the_drafters_were_recorded_on_one_text_against_one_plain_lane(prompt, texts):
    runs = recordings.recorded_drafters(prompt)
    for drafter, run in runs.items():
        assert run.request == Request(recordings.PROMPTS[prompt], drafter=drafter)
        assert (run.identical, run.plain) == (True, runs["model"].plain)
        for drawn, round_ in zip(drawn_rounds(run, texts), run.speculative.rounds, strict=True):
            kept = [n for n in drawn["nodes"] if n["fate"] not in ("rejected", "discarded")]
            assert [node["depth"] for node in kept] == list(range(1, len(round_.tokens) + 1))
    assert any(round_.parents for round_ in runs["eagle"].speculative.rounds)


def test_the_recordings_bear_out_what_the_texts_say():
    for language in languages():  # the home page says that the answer came sooner
        assert recorded_run(texts_for(language)("home.recording")).speedup > 1.1
    assert recorded_run("long-window").speedup < 1 < recorded_run("code").speedup
    acceptance = {name: recorded_run(name).speculative.acceptance for name in recordings.PROMPTS}
    assert acceptance["code"] > acceptance["explain"] > acceptance["spanish"]
    windows = [run.request.window for run in recordings.recorded_sweep()]
    assert windows == list(recordings.SWEEP_WINDOWS)
    assert recordings.recorded_pass_times().relative_time(5) < 2
