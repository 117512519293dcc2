from collections import Counter

import pytest

from lesson.questions.predictions import SEQUENCE, BestWindow, BreakEven, Duel, generated_case
from lesson.questions.survivors import FIRST_SURVIVORS, GUIDED_GUESSES, GUIDED_WINDOW
from lesson.texts import languages, texts_for
from sim.simulator import play

CASES = [*SEQUENCE.values(), *map(generated_case, range(1, 151))]


def option(case, guess):
    return case.question.options[str(guess)]


def sentence_for(case, guess):
    return option(case, guess).verdict.key.rpartition(".")[2]


def speedup(acceptance, window, cost):
    return (1 - acceptance ** (window + 1)) / (1 - acceptance) / (window * cost + 1)


def test_the_answer_key():
    assert SEQUENCE["free"].answer == 0
    assert SEQUENCE["costly"].answer == pytest.approx(0.574, abs=5e-4)
    assert [w for w in range(1, 13) if option(SEQUENCE["window"], w).right] == [5, 6, 7]
    assert SEQUENCE["duel"].candidates[SEQUENCE["duel"].answer].acceptance == 0.6


@pytest.mark.parametrize(
    ("name", "guess", "sentence"),
    [
        ("free", 0, "free_exact"),
        ("free", 5, "free_close"),
        ("free", 6, "free_high"),
        ("costly", 51, "costly_low"),
        ("costly", 52, "costly_close"),
        ("costly", 57, "costly_exact"),
        ("costly", 63, "costly_high"),
        ("window", 2, "window_short"),
        ("window", 12, "window_long"),
        ("duel", 0, "duel_cheap_wrong"),
    ],
)
def test_the_sentence_answers_the_guess(name, guess, sentence):
    assert sentence_for(SEQUENCE[name], guess) == sentence


def test_every_guess_gets_a_true_sentence_in_every_language():
    for case in CASES:
        for outcome in (each.verdict for each in case.question.options.values()):
            for language in languages():
                assert texts_for(language).say(outcome)
            if outcome.key.endswith("costly_low"):
                assert round(outcome.values["speedup"], 2) < 1
            if outcome.key.endswith("_high"):
                assert round(outcome.values["speedup"], 2) > 1


def test_generated_keys_agree_with_the_closed_form():
    for case in CASES:
        if isinstance(case, BreakEven):
            assert speedup(case.answer, case.window, case.cost) == pytest.approx(1)
        elif isinstance(case, BestWindow):
            speeds = [speedup(case.acceptance, w, case.cost) for w in range(1, 13)]
            assert speeds[case.answer - 1] == pytest.approx(max(speeds))
        else:
            speeds = [speedup(c.acceptance, case.window, c.cost) for c in case.candidates]
            assert speeds[case.answer] > 1.1 * speeds[1 - case.answer]


def test_no_habit_wins_the_duels():
    duels = [case for case in CASES if isinstance(case, Duel)]
    outcomes = Counter((duel.answer, sentence_for(duel, duel.answer)) for duel in duels)
    assert len(outcomes) == 4
    assert max(outcomes.values()) < len(duels) / 2


def test_survivors():
    assert [key for key, each in FIRST_SURVIVORS.question.options.items() if each.right] == [
        "11000"
    ]
    said = [sentence_for(FIRST_SURVIVORS, given) for given in ("11000", "11011", "11111", "10000")]
    assert said == ["right", "kept_later", "kept_miss", "dropped_match"]


def test_the_guided_rounds_show_each_way_a_round_can_end():
    assert [r.accepted for r in play(GUIDED_GUESSES, GUIDED_WINDOW).rounds[:3]] == [2, 4, 0]
