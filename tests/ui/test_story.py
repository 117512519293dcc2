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
    assert len(SCREENS["home"]) <= 11
    assert texts("terms.speculative.name").lower() in Tab(f"home?lang={language}").text.lower()
    assert [key for key, text in said.items() if "token" in text.lower()] == ["home.real.lede"]
    assert not re.search("%|×|draft|borrador", " ".join(said.values()))


@pytest.mark.parametrize("language", languages())
def test_the_showcase_is_a_complete_answer(language):
    run = recorded_run(texts_for(language)("home.recording"))
    assert (run.plain.stop_reason, run.identical) == ("end", True)


@pytest.mark.parametrize("language", languages())
def test_two_easy_rounds_have_one_right_guess_each_and_the_fork_has_none(language):
    rounds = Tab(f"home?step=guess&lang={language}").views["your-guess"]["data"]["rounds"]
    sentence = texts_for(language)("stories.dragon.words")
    hits = []
    for round_ in rounds:
        hits.append(0)
        for guess in round_["guesses"]:
            run = guess["run"]
            (played,) = run["rounds"]
            assert sentence.startswith(f"{run['opening']} {played['kept']}{played['added']}")
            assert [word for word, _ in played["row"][:-1]] == guess["label"].split()
            assert len(run["plain"]) == len(played["kept"].split()) + 1
            assert played["kept"].strip() in ("", guess["label"])
            hits[-1] += bool(played["kept"])
    assert hits == [1, 1, 0]


@pytest.mark.parametrize("language", languages())
def test_nothing_gives_the_bets_away(language):
    for step in ("tokens", "bet"):
        shown = Tab(f"home?step={step}&lang={language}").text.lower()
        assert not re.search("faster|sooner|same words|aceler|más rápido|mismas palabras", shown)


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
