"""The exported site behind nginx: a first visit on a slow line, and a great many of them."""

import re
import statistics
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path
from urllib.parse import urlsplit

import psutil
from playwright.sync_api import Browser, Page

from benchmarks import hosts
from benchmarks.line import Line, slow_line
from benchmarks.stage import DRAFTLAB, chromium
from benchmarks.tables import print_table, spread
from cli.launch import ROOT

_BITS_A_SECOND, _ROUND_TRIP_SECONDS = 20e6, 0.04
_REPEATS, _VISITS, _AT_ONCE = 5, 5000, 200
_PROGRESS = (ROOT / "tests" / "fixtures" / "progress-v1.json").read_text("utf-8")
_STORY, _SLIDERS = "[data-testid=stage] .band", ".view-simulator .round"
_LINK = "simulator?acceptance=0.45&window=7&cost=0.2"
# The address, what shows that it works, and whether the learner has stored answers.
_OPENINGS = {
    "The story": ("", _STORY, False),
    "The story in Spanish": ("es/", _STORY, False),
    "The story, for a returning learner": ("", _STORY, True),
    "The simulator": ("simulator", _SLIDERS, False),
    "A link with settings": (_LINK, _SLIDERS, False),
    "That link in Spanish, for a returning learner": (f"{_LINK}&lang=es", _SLIDERS, True),
}
# Resolves in the frame after it appears, to the seconds since the visit began.
_SHOWN = """async selector => {
  while (!document.querySelector(selector)) await new Promise(requestAnimationFrame);
  await new Promise(requestAnimationFrame);
  return performance.now() / 1000;
}"""
_PYTHON = re.compile(r"/(runtime-\w+/\w+\.bin|pyodide[\w-]*\.js|lesson\.bin)$")
_READY = "[data-python=ready]"


def report() -> None:
    with published() as site, chromium() as browser:
        with slow_line(site.port, _BITS_A_SECOND, _ROUND_TRIP_SECONDS) as line:
            _report_openings(browser, line)
            _report_python(browser, line)
        _report_crowd(site.port, _first_visit(browser, site))


@contextmanager
def published() -> Iterator[hosts.Published]:
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run([*DRAFTLAB, "export", f"{folder}/draftlab"], cwd=ROOT, check=True)
        documented = (ROOT / "docs" / "nginx-site.conf").read_text("utf-8")
        types = "types { text/html html; text/css css; text/javascript js; }"
        block = types + documented.replace("/var/www", folder)
        with hosts.nginx(Path(folder), block, "draftlab/") as site:
            yield site


def _new_visitor(browser: Browser, returning: bool = False) -> Page:
    page = browser.new_page(locale="en")
    if returning:
        page.add_init_script(f"localStorage['draftlab.progress'] = {_PROGRESS!r}")
    return page


def _report_openings(browser: Browser, line: Line) -> None:
    rows = []
    for label, (path, selector, returning) in _OPENINGS.items():
        times, sizes = [], []
        for _ in range(_REPEATS):
            page = _new_visitor(browser, returning)
            line.settle()
            page.goto(f"http://127.0.0.1:{line.port}/draftlab/{path}", wait_until="commit")
            times.append(page.evaluate(_SHOWN, selector))
            page.wait_for_timeout(2500)  # for the fonts, and the scripts of the screens to come
            loaded = [*line.delivered.items()]
            sizes.append(sum(size for name, size in loaded if not _PYTHON.search(name)) / 1000)
            page.close()
        rows.append(
            [label, f"{statistics.median(times):.2f} ({spread(times)})", f"{max(sizes):.0f}"]
        )
    print_table(["First screen", "Seconds until it works", "kB, without Python"], rows)


def _report_python(browser: Browser, line: Line) -> None:
    cold, cached, sizes = list[float](), list[float](), []
    for _ in range(_REPEATS):
        page = _new_visitor(browser)
        line.settle()
        for times in (cold, cached):
            page.goto(f"http://127.0.0.1:{line.port}/draftlab/", wait_until="commit")
            times.append(page.evaluate(_SHOWN, _READY))
            page.evaluate("navigator.serviceWorker.ready")
            sizes.append(line.delivered.total() / 1e6)
        page.close()
    rows = [
        [f"Python ready, {label}", f"{statistics.median(times):.1f} s ({spread(times, 1)})"]
        for label, times in (("empty cache", cold), ("cached", cached))
    ]
    rows.append(["Downloaded until all of it works offline", f"{max(sizes[::2]):.1f} MB"])
    print_table(["The rest", "Measured"], rows)


def _first_visit(browser: Browser, site: hosts.Published) -> list[str]:
    """Every path that a real first visit asks for, the offline copy included."""
    page, paths = _new_visitor(browser), dict[str, None]()
    page.context.on("request", lambda sent: paths.setdefault(sent.url))
    page.goto(site.url)
    page.evaluate("navigator.serviceWorker.ready")
    page.close()
    return [urlsplit(url).path for url in paths if url.startswith(site.url)]


def _report_crowd(port: int, paths: list[str]) -> None:
    def visit(_: int = 0) -> tuple[list[tuple[int, int]], float]:
        """On one connection. Returns each answer's status and size, and the seconds for all."""
        started, answers = time.perf_counter(), []
        with closing(HTTPConnection("127.0.0.1", port, timeout=60)) as connection:
            for path in paths:
                connection.request("GET", path, headers={"Accept-Encoding": "gzip"})
                answer = connection.getresponse()
                answers.append((answer.status, len(answer.read())))
        return answers, time.perf_counter() - started

    alone, _ = visit()
    assert all(status in (200, 301) for status, _ in alone)
    (nginx,) = (each for each in psutil.Process().children() if each.name() == "nginx")
    started, used = time.perf_counter(), sum(nginx.cpu_times()[:2])
    with ThreadPoolExecutor(_AT_ONCE) as pool:
        visits = [(answers == alone, took) for answers, took in pool.map(visit, range(_VISITS))]
    seconds, used = time.perf_counter() - started, sum(nginx.cpu_times()[:2]) - used
    times = sorted(took for _, took in visits)
    rows = [
        ["Requests and MB in a visit", f"{len(paths)}, {sum(n for _, n in alone) / 1e6:.1f}"],
        ["Visits that got every byte", f"{sum(whole for whole, _ in visits)}"],
        ["Seconds for all", f"{seconds:.0f}"],
        ["Seconds a visit: median, worst", f"{statistics.median(times):.1f}, {times[-1]:.1f}"],
        ["nginx's processor time a visit", f"{1000 * used / _VISITS:.0f} ms"],
        ["nginx's memory", f"{nginx.memory_info().rss / 1e6:.0f} MB"],
    ]
    print_table([f"{_VISITS} first visits, {_AT_ONCE} at a time", "Measured"], rows)
