import json
import math
import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from pytest import approx  # noqa: PT013

from cli import main
from lesson.serving.measurement import MEASUREMENT_FORMAT, REPEATS, Load, Plan, Sitting, compare
from tests.fake_openai import fake_openai
from tests.toys import refused

FIXTURE = Path(__file__).parents[1] / "fixtures" / "measurement-v1.json"
WARM_UP = 4 + 1  # requests before the first timed one, for one user


def run(arguments):
    """In a thread of its own, since Playwright may have an event loop running in this one."""
    with ThreadPoolExecutor() as pool:
        return pool.submit(main.run, arguments).result()


@pytest.fixture
def fake():
    with fake_openai() as serving:
        yield serving


@pytest.fixture
def measure(fake, capsys, tmp_path, monkeypatch):
    def measured(*arguments, status=0, url=fake.url):
        assert run(["measure", url, *map(str, arguments)]) == status
        printed = capsys.readouterr()
        return json.loads(printed.out) if "--json" in arguments else printed.out + printed.err

    monkeypatch.chdir(tmp_path)
    return measured


def test_off_and_then_on(fake, measure):
    fake.seconds = 0.2
    said = measure("--users", 1, 3, "--max-new-tokens", 40, "--save", "off.json")
    assert f"Sending {len(fake.asked)} requests" in said
    fake.seconds = 0.01
    report = measure("--against", "off.json", "--save", "on.json", "--json")
    assert report["greedy_texts_equal"] is True
    for users, load in zip((1, 3), report["loads"], strict=True):
        low, high = load["speedup_interval"]
        assert (load["users"], 1 < low < load["speedup"] < high) == (users, True)
        # Counting chunks would give a tenth, and one user at a time a third.
        assert 0.35 < load["plain_tokens_per_second"] / (users * 40 / 0.2) <= 1
    timed = [body["messages"][0]["content"] for body in fake.asked]
    assert len({prompt[:12] for prompt in timed if prompt[0] == "["}) >= len(timed) - 2 * 4 - 1
    assert {body["max_tokens"] for body in fake.asked} == {40}
    assert MEASUREMENT_FORMAT.loads(Path("on.json").read_bytes()).against.loads[1].users == 3
    fake.word = "lo "
    assert "solo en 0 de 4" in measure("--against", "off.json", "--users", 3, "--lang", "es")


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        *[(429, "rate_limit"), (500, "refused"), (307, "refused"), ("error", "refused")],
        *[("cut", "cut"), ("odd", "cut"), ("no_usage", "no_usage")],
    ],
)
def test_a_failure_is_reported_and_never_counted_as_speed(fake, measure, fault, cause):
    fake.seconds, fake.fault = 0, lambda number: number == WARM_UP + 7 and fault
    first, second = measure("--users", 1, 2, "--save", "off.json", "--json", status=1)["loads"]
    assert (first["tokens_per_second"], first["failures"]) == (None, {cause: 1})
    assert second["tokens_per_second"] > 0
    assert len(fake.asked) == WARM_UP + 7 + 2 + REPEATS * 4
    assert [x["users"] for x in measure("--against", "off.json", "--json")["loads"]] == [2]
    first, _ = measure("--against", "off.json", "--users", 1, 2, "--json")["loads"]
    assert (first["speedup"], first["verdict"]) == (None, "unclear")


def test_a_run_with_no_speed_says_why_and_replaces_no_file(fake, measure):
    fake.fault = lambda number: number > 4 and 400
    Path("off.json").write_text("earlier")
    said = measure("--save", "off.json", status=1)
    assert ("HTTP 400 No" in said, "Restart" in said) == (True, False)
    assert Path("off.json").read_text() == "earlier"


def test_only_its_own_key_is_sent_and_only_to_the_address(fake, measure, monkeypatch):
    with fake_openai() as proxy:
        monkeypatch.setenv("HTTP_PROXY", proxy.url.removesuffix("/v1"))
        monkeypatch.setenv("NO_PROXY", "")
        monkeypatch.setenv("OPENAI_API_KEY", "for-another-service")
        Path("mine.txt").write_text("A private prompt")
        measure("--users", 1, "--prompts", "mine.txt")
        monkeypatch.setenv("DRAFTLAB_API_KEY", "hunter2")
        measure("--users", 1, "--prompts", "mine.txt", "--save", "off.json")
        assert (fake.keys, proxy.asked) == ({None, "Bearer hunter2"}, [])
    saved = Path("off.json").read_text()
    assert not any(each in saved for each in ("hunter2", "private", "127.0.0.1", fake.word))
    fake.fault = lambda _: 401
    said = measure("--save", "off.json", status=2)
    assert ("DRAFTLAB_API_KEY" in said, "hunter2" in said) == (True, False)
    assert Path("off.json").read_text() == saved
    assert "hunter2" not in measure(url=fake.url.replace("//", "//me:hunter2@"), status=2)


def test_unlike_runs_are_refused_before_any_prompt_is_sent(fake, measure):
    measure("--users", 1, "--save", "off.json")
    measure("--against", "off.json", "--save", "on.json")
    Path("mine.txt").write_text("Hello")
    fake.asked.clear()
    for arguments, said in {
        ("--prompts", "mine.txt"): "prompts differ",
        ("--max-new-tokens", 9): "128 tokens",
        ("--temperature", 1): "temperature",
        ("--users", 2): "only these numbers",
        ("--model", "huge"): "“huge”",
        ("--save", "off.json"): "would replace",
        ("--against", "on.json"): "already holds a comparison",
        ("--against", "mine.txt"): "not JSON",
        ("--users", 257): "256",
    }.items():
        assert said in measure("--against", "off.json", *arguments, status=2)
    fake.models = ("huge", "small")
    assert "“big”" in measure("--against", "off.json", status=2)
    assert "--model" in measure(status=2)
    assert fake.asked == []


def sitting(speed, scatter, dice, busy=False):
    speeds = tuple(speed * math.exp(dice.gauss(0, scatter)) for _ in range(REPEATS))
    return Sitting(Plan("m", "p", 9, 0), ("a",), (Load(1, speeds, {}, busy),))


@pytest.mark.parametrize(("gain", "verdict"), [(1.8, "on"), (0.6, "off"), (1, "unclear")])
@pytest.mark.parametrize("scatters", [(0.001, 0.001), (0.15, 0.01), (0.1, 0.1)])
def test_the_interval_holds_the_true_speedup_nineteen_times_in_twenty(gain, verdict, scatters):
    dice = random.Random(0)
    found = [
        compare(sitting(50 * gain, scatters[0], dice), sitting(50, scatters[1], dice))[0]
        for _ in range(1000)
    ]
    assert sum(low < gain < high for low, high in (x.speedup_interval for x in found)) > 935
    assert sum(each.verdict == verdict for each in found) > 935


def test_a_client_that_was_the_limit_gives_no_verdict():
    dice = random.Random(0)
    assert compare(sitting(99, 0, dice, busy=True), sitting(50, 0, dice))[0].verdict == "unclear"


def test_a_saved_file_opens_and_a_damaged_one_is_refused():
    saved = MEASUREMENT_FORMAT.loads(FIXTURE.read_bytes())
    assert [x.verdict for x in compare(saved.run, saved.against)] == ["on", "unclear", "off"]
    assert compare(saved.run, saved.against)[0].speedup == approx(1.8, abs=0.01)
    for name, value in (("speeds", [1]), ("speeds", [0] * 5), ("users", 0), ("failures", {"x": 1})):
        document = json.loads(FIXTURE.read_text())
        document["run"]["loads"][0][name] = value
        with refused("file_damaged"):
            MEASUREMENT_FORMAT.loads(json.dumps(document))
