"""The model that runs in the browser, driven through /live as a learner would."""

import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import psutil
from playwright.sync_api import BrowserContext, Page

from benchmarks.stage import chromium
from benchmarks.static_site import published
from benchmarks.tables import print_table, spread
from models.catalog import BROWSER_TARGET
from sim.records.run import RUN_FORMAT, Run
from sim.records.summary import summarise, tokens_per_second

_THIRTY_WORDS = (
    "My neighbour keeps bees at the end of her garden, and this spring they swarmed into my apple "
    "tree. Why do bees swarm, and what should I do about it?"
)
_FIRST_ROUND = """async () => {
  const passes = () => document.querySelector(".job [data-testid=plain-passes]")?.textContent;
  while (!(passes() > 0)) await new Promise(requestAnimationFrame);
}"""
_REPEATS = 3


def report(prompts: Sequence[str]) -> None:
    with published() as site, chromium() as browser:
        context = browser.new_context(locale="en", reduced_motion="reduce")
        context.set_default_timeout(120_000)
        _measure(context, f"{site.url}live", prompts)


def _measure(context: BrowserContext, address: str, prompts: Sequence[str]) -> None:
    with context.new_page() as page:
        page.goto(address)
        run_prompt(page, prompts[0])  # which downloads it
        downloading = _peak_bytes()
    at_once, later = [], []
    for _ in range(_REPEATS):
        at_once.append(_seconds_to_first_round(context, address, 0))
        later.append(_seconds_to_first_round(context, address, 10))
    page = context.new_page()
    page.goto(address)
    runs = [run_prompt(page, prompt) for prompt in prompts]
    summary = summarise(runs)
    print_table(
        ["In the browser", "Measured"],
        [
            ["Plain, tokens a second", f"{tokens_per_second(run.plain for run in runs):.1f}"],
            ["Seconds to the first round, pressed as the page opens", spread(at_once)],
            ["And pressed ten seconds later", spread(later)],
            ["Tokens per pass", f"{summary.tokens_per_pass:.2f}"],
            ["Speedup", f"{summary.speedup:.2f}"],
            ["Identical", f"{sum(run.identical for run in runs)} of {len(runs)}"],
            ["The tab's peak MB, as it downloads", f"{downloading / 1e6:.0f}"],
            ["And over all the prompts", f"{_peak_bytes() / 1e6:.0f}"],
            ["Top token equal to float32", f"{agreement(runs):.1%}"],
        ],
    )


def run_prompt(page: Page, prompt: str) -> Run:
    _press(page, prompt)
    return _finished(page)


def agreement(runs: Sequence[Run]) -> float:
    """How often transformers, given the same text so far, picks the token that was written."""
    import torch
    from transformers import AutoModelForCausalLM

    model: Any = AutoModelForCausalLM.from_pretrained(BROWSER_TARGET, dtype=torch.float32)
    same: list[bool] = []
    with torch.inference_mode():
        for run in runs:
            written = torch.tensor(run.plain.tokens)
            logits = model(torch.tensor([[*run.prompt_tokens, *run.plain.tokens[:-1]]])).logits
            same += (logits[0, -len(written) :].argmax(-1) == written).tolist()
    return sum(same) / len(same)


def _press(page: Page, prompt: str) -> None:
    page.get_by_role("textbox").fill(prompt)
    page.get_by_test_id("run-live").click()


def _finished(page: Page) -> Run:
    page.locator(".job").wait_for()
    page.locator(".job").wait_for(state="detached")
    with page.expect_download() as saving:
        page.get_by_test_id("save-own-run").click()
    return RUN_FORMAT.loads(Path(saving.value.path()).read_bytes())


def _seconds_to_first_round(context: BrowserContext, address: str, after_seconds: float) -> float:
    page = context.new_page()
    page.goto(address)
    page.wait_for_timeout(1000 * after_seconds)
    _press(page, _THIRTY_WORDS)
    started = time.perf_counter()
    page.evaluate(_FIRST_ROUND)
    seconds = time.perf_counter() - started
    page.close()
    return seconds


def _peak_bytes() -> int:
    """Of the largest renderer, which holds the page and its workers. It needs Linux."""
    peaks = []
    for process in psutil.Process().children(recursive=True):
        if "--type=renderer" in " ".join(process.cmdline()):
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peaks += [1024 * int(line.split()[1]) for line in lines if line.startswith("VmHWM")]
    return max(peaks)
