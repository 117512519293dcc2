"""How quick the lesson is without a model: the simulator, the first page and a slider."""

import time

import psutil

from benchmarks.tables import print_table
from pages import SCREENS
from sim.simulator import simulate

# One move a frame, as in a drag. Each is timed through the layout that it causes.
_TIME_SLIDER = """async input => {
  const times = [];
  for (let percent = 100; percent >= 0; percent--) {
    await new Promise(resolve => requestAnimationFrame(() => setTimeout(resolve)));
    const started = performance.now();
    input.value = percent / 100;
    input.dispatchEvent(new Event("input"));
    document.body.offsetHeight;
    times.push(performance.now() - started);
  }
  return times;
}"""
# A new value in every frame for five seconds, back and forth, as when the slider is held.
_HOLD_SLIDER = """async input => {
  const started = performance.now();
  let frames = 0;
  while (performance.now() - started < 5000) {
    await new Promise(requestAnimationFrame);
    input.value = Math.abs((frames++ % 200) - 100) / 100;
    input.dispatchEvent(new Event("input"));
  }
  return frames / ((performance.now() - started) / 1000);
}"""


def report() -> None:
    from benchmarks.stage import chromium, served
    from lesson.course import PAGES

    rows = []
    for acceptance, window in ((0.7, 4), (0.0, 12)):
        started = time.perf_counter()
        simulate(acceptance, window, 100_000, seed=0)
        label = f"Simulating 100,000 tokens at α = {acceptance}, window {window}"
        rows.append([label, f"{time.perf_counter() - started:.2f} s"])

    with served() as server, chromium() as browser:
        openings = []
        for _ in range(5):
            page = browser.new_page()  # with an empty cache
            started = time.perf_counter()
            page.goto(server.url)
            page.locator("[data-mood=fetching]").wait_for()
            openings.append(time.perf_counter() - started)
            page.close()
        rows.append(
            [
                "From opening `/` with an empty cache until the stage moves, five times",
                ", ".join(f"{each:.2f}" for each in openings) + " s",
            ]
        )

        page = browser.new_page()
        for window in (4, 12):
            page.goto(f"{server.url}simulator?window={window}")
            times = page.get_by_role("slider", name="Acceptance rate").evaluate(_TIME_SLIDER)
            label = f"A slider move at window {window}, median, 95th percentile, worst"
            rows.append(
                [label, ", ".join(f"{sorted(times)[at]:.1f}" for at in (50, 95, 100)) + " ms"]
            )
            for slowed in (4, 1):
                throttle = page.context.new_cdp_session(page)
                throttle.send("Emulation.setCPUThrottlingRate", {"rate": slowed})
                rate = page.get_by_role("slider", name="Acceptance rate").evaluate(_HOLD_SLIDER)
                throttle.detach()
                label = f"Frames a second with that slider held, CPU slowed {slowed}×"
                rows.append([label, f"{rate:.0f}"])

        for each in PAGES.values():
            for step in SCREENS[each.name]:
                page.goto(f"{server.url}{each.path}?step={step}")
                page.wait_for_load_state("networkidle")
        resident = psutil.Process(server.process.pid).memory_info().rss
        rows.append(["Server memory after a visit to every screen", f"{resident / 1e6:.0f} MB"])
    print_table(["Without a model", "Measured"], rows)
