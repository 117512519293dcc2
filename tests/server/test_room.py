import pytest

from lesson.classroom.votes import MOST_PHONES, Votes
from server import room as module
from server.room import Room
from tests.toys import refused


@pytest.fixture
def room(tmp_path):
    room = Room()
    room.votes = Votes(tmp_path / "votes.sqlite")
    room.show("speed", 1, is_open=True, slide="step=speed")
    return room


def test_phones_that_no_longer_count_as_present_give_up_their_seats(room, monkeypatch):
    monkeypatch.setattr(module.time, "monotonic", lambda: now)
    now = 0
    for phone in range(MOST_PHONES):
        room.seat(1, f"early {phone}")
    for now in range(0, 120, 10):  # noqa: B007 (the clock reads it)
        if room.phones_present < MOST_PHONES:
            break
        with refused("class_full"):
            room.seat(1, "late")
    for phone in range(MOST_PHONES):
        room.seat(1, f"late {phone}")
    assert room.phones_present == MOST_PHONES


def test_a_full_disk_is_named_as_the_cause_until_a_vote_is_stored_again(room):
    round_id, database = room.current()[1].id, room.votes._connection
    database.execute("PRAGMA max_page_count = 1")  # no more than it has
    with refused("votes_disk_full"):
        room.cast(round_id, "ana", "a long answer" * 1000)
    assert room.trouble.code == "votes_disk_full"
    database.execute("PRAGMA max_page_count = 1000")
    room.cast(round_id, "ana", "same")
    assert room.trouble is None


def test_a_round_closes_even_when_that_cannot_be_stored(room):
    room.votes._connection.execute("PRAGMA query_only = ON")
    room.show("window", 1, is_open=True, slide="step=window")
    assert (room.current()[1].poll, room.current()[1].is_open) == ("speed", False)
    assert room.trouble
    room.votes._connection.execute("PRAGMA query_only = OFF")
    room.catch_up()
    assert (room.current()[1].poll, room.current()[1].is_open) == ("window", True)
    assert (room.trouble, room.slide()) == (None, "step=window")
