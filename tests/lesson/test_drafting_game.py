import pytest

from lesson import recordings
from lesson.runs.confidence import Guessed, guessed_tokens
from lesson.runs.drafting_game import acceptance_rates, continuation, match_recording
from lesson.texts import languages, texts_for
from tests.toys import refused

PIECES = [" of", " the", " Ray", "leigh", " effect", "."]
UPCOMING = [Guessed(text, "x", hit=index != 2) for index, text in enumerate(PIECES)]


def row(typed):
    return match_recording(continuation(typed, "because"), UPCOMING).row


def test_typed_words_are_judged_like_any_draft():
    assert row("  of  the blue sky") == [
        ("of", "accepted"),
        ("the", "accepted"),
        ("blue", "rejected"),
        ("sky", "discarded"),
        ("Ray", "correction"),
    ]
    assert row("of the Rayleigh")[-2:] == [("leigh", "accepted"), ("effect", "bonus")]
    assert row("often") == [("often", "rejected"), ("of", "correction")]


def test_the_end_of_the_recording_ends_the_game():
    turn = match_recording(" of the Rayleigh effect. And more", UPCOMING)
    assert (turn.ended, turn.text) == (True, "".join(PIECES))
    assert match_recording(" anything", UPCOMING[-1:]).ended


def test_both_rates_cover_the_same_tokens():
    assert acceptance_rates([]) == (None, None)
    assert acceptance_rates([match_recording(" of a", UPCOMING)]) == (0.5, 1)


@pytest.mark.parametrize(
    ("typed", "so_far", "meant"),
    [
        ("sky", "The", " sky"),
        (", so", "blue", ", so"),
        ("-leigh", "Ray", "leigh"),
        ("A", "\n", "A"),
    ],
)
def test_the_space_before_a_guess(typed, so_far, meant):
    assert continuation(typed, so_far) == meant


def test_guesses_that_cannot_be_judged():
    with refused("empty_guess"):
        row(" ")
    with refused("guess_too_long"):
        row("a " * 13)


@pytest.mark.parametrize("language", languages())
def test_the_shaded_text_bears_out_its_claim(language):
    run = recordings.recorded_run(texts_for(language)("why.easy.recording"))
    tokens = guessed_tokens(run)
    assert "".join(token.text for token in tokens) == run.spelling.text(run.plain.tokens)
    hits = [token.confidence for token in tokens if token.hit]
    misses = [token.confidence for token in tokens if token.guess and not token.hit]
    assert len(hits) == run.speculative.accepted > 3 * len(misses)
    assert sum(misses) / len(misses) < sum(hits) / len(hits) - 0.2
