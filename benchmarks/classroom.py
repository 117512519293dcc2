"""A class on loopback: phones that vote, learners on the lesson, and what both do to a live run."""

import asyncio
import csv
import io
import json
import random
import tempfile
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from statistics import median

import psutil

from benchmarks.clients import Phone, Tab, fetch, presenter_cookie
from benchmarks.stage import Server, served
from benchmarks.tables import print_table, spread
from lesson.classroom.votes import MOST_PHONES
from lesson.course import PAGES
from lesson.serving.server_log import EXAMPLE
from lesson.texts import texts_for
from pages import SCREENS

_KEY = "benchmarkbenchmark"
_CLASS = 200
_PERIOD = 10  # seconds in which everyone votes, and between a learner's actions
_ACTIONS = 4
_SCREENS = [
    f"{PAGES[page].path}?step={step}"
    for page in SCREENS
    for step in SCREENS[page]
    if step != "page"
]


def report_votes() -> None:
    rows = []
    for phones, within in (
        (_CLASS, _PERIOD),
        (_CLASS, 0),
        (MOST_PHONES, 0),
        (MOST_PHONES + 50, _PERIOD),
    ):
        with _classroom() as server:
            rows.append([phones, f"{within} s", *asyncio.run(_vote(server, phones, within))])
    header = ["Phones", "Arriving within", "Confirmed", "Stored", "Refused"]
    print_table([*header, "Join and vote: median, 95 %, worst", "Server MB"], rows)


def report_votes_beside_logs() -> None:
    async def measure(server: Server, uploads: int) -> list[object]:
        await Tab.open(server.port, "teach?step=speed", await presenter_cookie(server.port, _KEY))
        await (phone := Phone(server.port)).join()
        log, times = f"{EXAMPLE}\n" * 100_000, []
        reading = asyncio.gather(*(fetch(server.port, "lesson-log", log) for _ in range(uploads)))
        await asyncio.sleep(1)
        for _ in range(100):
            started = time.perf_counter()
            assert await phone.vote(0) == 200
            times.append(time.perf_counter() - started)
        assert not (uploads and reading.done())
        await reading
        return [uploads, _percentiles(times)]

    with _classroom() as server:
        rows = [asyncio.run(measure(server, uploads)) for uploads in (0, 6)]
    print_table(["20 MB logs being read", "A vote: median, 95 %, worst"], rows)


def report_learners(sizes: Sequence[int]) -> None:
    rows = []
    for size in sizes:
        with _classroom() as server:
            times = asyncio.run(_study(server, size, _ACTIONS))
            rows.append([size, len(times), _percentiles(times), _megabytes(server)])
    print_table(["Learners", "Actions", "Answered in: median, 95 %, worst", "Server MB"], rows)


def report_disturbance(repeats: int) -> None:
    with _classroom(with_models=True) as server:
        rows = asyncio.run(_disturb(server, repeats))
    print_table(["During a live run", "Plain, s", "Speculative, s", "Speedup", "Warned"], rows)


@contextmanager
def _classroom(*, with_models: bool = False) -> Iterator[Server]:
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "presenter-key").write_text(_KEY)
        flags = ("--classroom", "--host", "127.0.0.1")
        no_models = {} if with_models else {"HF_HUB_CACHE": folder}
        with served(*flags, environment={"DRAFTLAB_DATA": folder} | no_models) as server:
            yield server


async def _vote(server: Server, count: int, within: float) -> list[object]:
    cookie = await presenter_cookie(server.port, _KEY)
    presenter = await Tab.open(server.port, "teach?step=breakeven", cookie)
    listeners = []

    async def student(index: int) -> float | None:
        await asyncio.sleep(within * index / count)
        started, phone = time.perf_counter(), Phone(server.port)
        if await phone.join() != 200:
            return None
        listeners.append(asyncio.create_task(phone.listen()))
        assert await phone.vote(index % 101) == 200
        return time.perf_counter() - started

    times = [each for each in await asyncio.gather(*map(student, range(count))) if each]
    await presenter.go("teach?step=breakeven&beat=reveal")
    _, _, exported = await fetch(server.port, "class/results.csv", Cookie=cookie)
    stored = sum(int(row["phones"]) for row in csv.DictReader(io.StringIO(exported.decode())))
    for listener in listeners:
        listener.cancel()
    return [len(times), stored, count - len(times), _percentiles(times), _megabytes(server)]


async def _study(server: Server, count: int, actions: int) -> list[float]:
    """Each opens a screen, answers its question if it has one, and goes on to the next."""
    times, apology = [], texts_for("en")("errors.unexpected")

    async def learner(index: int) -> None:
        dice = random.Random(index)
        await asyncio.sleep(_PERIOD * dice.random())
        place, due = dice.randrange(len(_SCREENS)), time.perf_counter()
        tab = await Tab.open(server.port, _SCREENS[place])
        try:
            for _ in range(actions):
                due += _PERIOD
                await asyncio.sleep(due - time.perf_counter())
                if asked := _open_question(tab):
                    await tab.act(*asked)
                else:
                    await tab.go(_SCREENS[(place := place + 1) % len(_SCREENS)])
                times.append(time.perf_counter() - due)
                assert "<h1" in tab.prose
                assert apology not in tab.prose
        finally:
            await tab.close()

    await asyncio.gather(*map(learner, range(count)))
    return times


def _open_question(tab: Tab) -> tuple[str, dict[str, object]] | None:
    for name, data in tab.views.items():
        if name in ("guess", "choice") and data["given"] is None:
            return name, {"given": data["start"] if name == "guess" else data["options"][0][0]}
    return None


async def _disturb(server: Server, repeats: int) -> list[list[object]]:
    port, cookie = server.port, await presenter_cookie(server.port, _KEY)
    presenter = await Tab.open(port, "teach", cookie)
    for _ in range(120):
        await asyncio.sleep(1)
        if json.loads((await fetch(port, "class/count", Cookie=cookie))[2])["models"] == "ready":
            break
    await asyncio.sleep(3)

    async def phone(index: int) -> None:
        await asyncio.sleep(2 * index / _CLASS)
        await (own := Phone(port)).join()
        await own.listen()

    async def live_run() -> tuple[float, float, bool]:
        await presenter.go("teach?step=code")
        await presenter.go("teach?step=code&beat=run")
        _, _, stream = await fetch(
            port, f"lesson-jobs/{presenter.views['job']['id']}", Cookie=cookie
        )
        batches = (json.loads(line[6:]) for line in stream.splitlines() if line[6:7] == b"[")
        events = [event for batch in batches for event in batch]
        await presenter.act(None)
        plain, speculative = (
            sum(each["draft"] + each["verify"] for each in events if each.get("lane") == lane)
            for lane in ("plain", "speculative")
        )
        return plain, speculative, bool(presenter.views["race"]["cautions"])

    crowds = {"Nobody": (0, 0), f"{_CLASS} phones on /join": (_CLASS, 0)}
    crowds |= {f"{size} learners on the lesson": (0, size) for size in (20, _CLASS)}
    results: dict[str, list[tuple[float, float, bool]]] = {name: [] for name in crowds}
    for name, (phones, learners) in [*crowds.items(), ("Nobody", (0, 0))]:
        crowd = asyncio.gather(*map(phone, range(phones)), _study(server, learners, 30))
        await asyncio.sleep(_PERIOD + 1 if learners else 3)
        results[name] += [await live_run() for _ in range(repeats)]
        crowd.cancel()
        await asyncio.gather(crowd, return_exceptions=True)
    return [
        [
            name,
            *(f"{median(run[lane] for run in runs):.2f}" for lane in (0, 1)),
            spread([plain / speculative for plain, speculative, _ in runs]),
            f"{sum(run[2] for run in runs)} of {len(runs)}",
        ]
        for name, runs in results.items()
    ]


def _percentiles(times: Sequence[float]) -> str:
    ranked = sorted(times)
    return ", ".join(f"{ranked[int(at * (len(ranked) - 1))]:.3f}" for at in (0.5, 0.95, 1)) + " s"


def _megabytes(server: Server) -> int:
    return int(psutil.Process(server.process.pid).memory_info().rss / 1e6)
