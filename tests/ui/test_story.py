import re

import pytest

from lesson.recordings import recorded_run
from lesson.texts import languages, texts_for
from pages import SCREENS
from tests.ui.tabs import Tab


@pytest.mark.parametrize("language", languages())
def test_the_story_is_short_and_uses_no_term_before_it_is_shown(language):
    texts = texts_for(language)
    said = {key: text for key, text in texts.entries.items() if key.startswith("home.")}
    words = re.findall(r"[^\W\d_]+", re.sub(r"\]\(\w+\)|\{\w+\}", "", " ".join(said.values())))
    assert len(SCREENS["home"]) <= 10
    assert len(words) <= 500  # although a learner sees only one of each set of verdicts
    assert texts("terms.speculative.name").lower() in Tab(f"home?lang={language}").text.lower()
    assert [key for key, text in said.items() if "token" in text.lower()] == ["home.real.lede"]
    assert not re.search("%|×|draft|borrador", " ".join(said.values()))


@pytest.mark.parametrize("language", languages())
def test_the_showcase_is_a_complete_answer(language):
    run = recorded_run(texts_for(language)("home.recording"))
    assert (run.plain.stop_reason, run.identical) == ("end", True)


def test_a_learners_guess_is_kept_up_to_its_first_miss():
    outcomes = Tab("home?step=guess").views["your-guess"]["data"]["outcomes"]
    assert len(outcomes) == 16
    for picks, outcome in outcomes.items():
        (round_,), kept = outcome["rounds"], (picks + "1").index("1")
        written = ["time", "there", "was", "a", "small"][: kept + 1]
        assert (round_["kept"] + round_["added"]).split() == written
        assert len(outcome["plain"]) == kept + 1


def test_the_catch_says_what_its_ribbons_show():
    levels = Tab("home?step=catch").views["catch"]["data"]["levels"]
    times = [sum(each["draft"] + each["verify"] for each in level["rounds"]) for level in levels]
    assert times == sorted(set(times))
    assert [level["won"] for level in levels] == [time < 14 for time in times]
    assert (levels[0]["won"], levels[-1]["won"]) == (True, False)


@pytest.mark.parametrize("step", ["race", "real"])
def test_no_race_comes_before_the_bets(step):
    assert not {"rounds", "race"} & Tab(f"home?step={step}").views.keys()


def test_a_second_vote_is_marked():
    marked = [
        b for b in ("vote", "revote") if "Second vote" in Tab(f"teach?step=breakeven&beat={b}").text
    ]
    assert marked == ["revote"]


@pytest.mark.parametrize(
    "address", ["live?step=clock", "live?step=clock&recording=explain&sweep=1"]
)
def test_the_clock_has_one_speedup(address):
    assert re.sub("<details.*?</details>", "", Tab(address).markup).count("×") == 1
