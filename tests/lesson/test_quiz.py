from collections import Counter

import pytest

from lesson import glossary
from lesson.course import PAGES
from lesson.progress import skills
from lesson.progress.record import Progress
from lesson.progress.review import reviewed
from lesson.questions.lab import OFF, generated_scenario
from lesson.questions.quiz import QUESTIONS, RIGHT_OPTION, SKILLS, SURVIVORS, quiz_round
from lesson.questions.survivors import generated_survivors
from lesson.recordings import ON_SHOW
from lesson.texts import TERM, languages, texts_for

SCENARIOS = [generated_scenario(number) for number in range(1, 91)]


def options(name, language):
    question, texts = QUESTIONS[name], texts_for(language)
    keys = question.options("")
    return {key: texts(f"questions.{name}.{key}.option", **question.values) for key in keys}


@pytest.mark.parametrize("language", languages())
def test_every_option_has_its_own_words_and_explanation(language):
    assert len(QUESTIONS) >= 16
    texts = texts_for(language)
    for name, question in QUESTIONS.items():
        labels = options(name, language)
        whys = {texts(f"questions.{name}.{key}.why", **question.values) for key in labels}
        assert len(set(labels.values())) == len(whys) == len(labels) >= 3


def test_the_computed_answer_key():
    right = {name: options(name, "en")[RIGHT_OPTION] for name in QUESTIONS}
    assert (right["later"], right["kept"]) == ("2", "About 59%")
    assert "1.63" in right["work"]
    assert QUESTIONS["longer"].values["after"] < QUESTIONS["longer"].values["before"]
    assert QUESTIONS["worst"].values["speedup"] == pytest.approx(1 / 2.2)


@pytest.mark.parametrize("language", languages())
def test_length_does_not_give_the_answer_away(language):
    longest = shortest = 0
    for name in QUESTIONS:
        lengths = {key: len(label) for key, label in options(name, language).items()}
        right = lengths.pop(RIGHT_OPTION)
        longest += right > max(lengths.values())
        shortest += right < min(lengths.values())
        assert right <= 1.25 * max(lengths.values()), name
    assert max(longest, shortest) <= 0.45 * len(QUESTIONS)


def test_nor_does_its_place():
    places = Counter(QUESTIONS["lost"].options(str(n)).index(RIGHT_OPTION) for n in range(300))
    assert min(places[place] for place in range(3)) > 75


def test_every_refutation_is_a_real_screen(texts):
    for question in QUESTIONS.values():
        for place in question.wrong.values():
            query, page = place.query, PAGES[place.page]
            assert query.get("step") in (None, *page.steps)
            assert query.get("recording") in (None, *ON_SHOW)
            assert f"explainer.{query.get('section', 'page')}.title" in texts.entries


def test_rounds_are_short_and_go_through_every_question():
    rounds = [quiz_round(number) for number in range(1, 8)]
    assert all(len(set(names)) == 5 and SURVIVORS in names for names in rounds)
    assert {name for names in rounds for name in names} == {*QUESTIONS, SURVIVORS}
    first = [QUESTIONS[name] for name in rounds[0] if name != SURVIVORS]
    assert {question.skill for question in first} == set(SKILLS)
    assert all(question.on_main_path for question in first)


def test_generated_survivors_always_set_the_trap():
    puzzles = {generated_survivors(str(seed)) for seed in range(100)}
    assert len(puzzles) > 4
    for puzzle in puzzles:
        miss = puzzle.guessed.index(1)
        assert puzzle.answer == "1" * miss + "0" * (5 - miss)
        assert 0 in puzzle.guessed[miss:]


def test_labs_are_graded_by_the_speedup_reached():
    for scenario in SCENARIOS:
        speeds = {}
        for name, drafter in zip("ABC", scenario.drafters, strict=True):
            for window in range(1, 13):
                gained = (1 - drafter.acceptance ** (window + 1)) / (1 - drafter.acceptance)
                speeds[f"{name}{window}"] = gained / (
                    1 + window * (drafter.cost + scenario.check_cost)
                )
        winners = {choice for choice in scenario.choices if scenario.grade(choice).right}
        reaching = {choice for choice, speed in speeds.items() if speed >= scenario.goal - 0.005}
        assert winners == ({OFF} if max(speeds.values()) < 1 else reaching)
        assert 0 < len(winners) < len(speeds) / 2
        for choice in scenario.choices:
            outcome = scenario.grade(choice)
            assert texts_for("es")(f"quiz.lab.says.{outcome.sentence}", **outcome.values)


def test_some_labs_are_won_by_leaving_it_off_and_the_workload_does_not_tell():
    assert sum(scenario.best == OFF for scenario in SCENARIOS) == len(SCENARIOS) / 3
    assert {s.best == OFF for s in SCENARIOS if s.workload == "busy"} == {True, False}


def test_the_card_shows_first_attempts_and_waits_for_a_round_and_a_lab():
    progress = Progress().answered("predict.free", "50", False).reopened("predict.free")
    progress = progress.answered("predict.free", "0", True)
    progress = reviewed(reviewed(progress, "how", False, 0), "how", True, 1000)
    progress = reviewed(progress, "lost", True, 0)
    shown = {s.name: (s.right, s.answered) for s in skills.scores(progress) if s.answered}
    assert shown == {"mechanism": (1, 2), "predictions": (0, 1)}
    progress = progress.answered("lab.1", OFF, False).answered("round.x", "", False)
    for name in quiz_round(2):
        assert skills.still_to_do(progress) == ["round"]
        progress = progress.answered(skills.round_place(2, name), RIGHT_OPTION, True)
    assert skills.still_to_do(progress) == []


@pytest.mark.parametrize("language", languages())
def test_every_term_is_defined_and_used(language):
    texts = texts_for(language)
    used = {match[2] for text in texts.entries.values() for match in TERM.finditer(text)}
    assert used == set(glossary.terms(texts))
    places = {term: glossary.first_appearance(term, texts) for term in used}
    assert (places["token"].page, places["token"].query) == ("home", {"step": "tokens"})
    assert places["logit"].query == {"section": "exact"}
    assert all(places.values())
