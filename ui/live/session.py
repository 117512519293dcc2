"""One learner's side of the live page: their job, their last results and what went wrong."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit import runtime
from streamlit.runtime.scriptrunner import get_script_run_ctx

from lesson import recordings
from models import catalog, heads_store, installation
from models.catalog import PairChoice
from server import access, traffic
from server.runner import RUNNER, Job, Work
from sim.drafters.kinds import DRAFTERS, TRAINED
from sim.errors import DraftlabError
from sim.records.run import Request, Run
from ui.kit import prose, url
from ui.kit.language import current_texts
from ui.kit.run_views import Shown
from ui.kit.views import Action, view
from ui.live import work as live_work

_NOT_FAILURES = ("stopped", "confirm_download")


def offered_pairs() -> list[PairChoice]:
    served = PairChoice.from_environment()
    if served.draft != catalog.DEFAULT_DRAFT or served.target not in catalog.DOWNLOAD_BYTES:
        return [served]
    targets = dict.fromkeys((served.target, catalog.DEFAULT_TARGET, catalog.LARGE_TARGET))
    return [replace(served, target=target) for target in targets]


def check_heads(choice: PairChoice, drafter: str) -> None:
    """The lesson's own targets can be judged by name, before anything is downloaded or unloaded."""
    if drafter in TRAINED and choice.target in catalog.DOWNLOAD_BYTES:
        heads_store.find_heads(drafter, choice.target)


@dataclass
class LiveSession:
    choice: PairChoice = field(default_factory=PairChoice.from_environment)
    own_run: Shown | None = None
    sweep: list[Shown] | None = None
    contests: dict[str, dict[str, Shown]] = field(default_factory=dict)  # by prompt
    problem: DraftlabError | None = None
    job: Job | None = None
    step: str = ""
    _when_done: Callable[[Any], None] = lambda _: None
    _disturbed: Callable[[], bool] = lambda: False

    def shown_run(self) -> Shown:
        name = url.one_of("recording", recordings.ON_SHOW)
        if self.own_run and not name:
            return self.own_run
        return Shown(recordings.recorded_run(name or "explain"), "recorded")

    def show_own(self, shown: Shown) -> None:
        self.own_run = shown
        if "recording" in st.query_params:
            del st.query_params["recording"]

    @contextmanager
    def problems_kept(self) -> Iterator[None]:
        """For actions: what goes wrong is shown on the page until the next action."""
        self.problem = None
        try:
            yield
        except DraftlabError as error:
            self.problem = error

    def start(
        self,
        choice: PairChoice,
        work: Work,
        when_done: Callable[[Any], None],
        agreed_bytes: int = 0,
    ) -> None:
        if not access.is_presenter():
            raise DraftlabError("presenter_only")
        if self.job:  # a double click
            return
        context = get_script_run_ctx()
        is_active = runtime.get_instance().is_active_session
        owner_is_there = partial(is_active, context.session_id if context else "")
        self.job = RUNNER.start(choice, work, owner_is_there, agreed_bytes)
        self._when_done, self._disturbed = when_done, traffic.watch()

    def abandon(self) -> None:
        if self.job:
            self.job.stop()
        self.job = self.problem = None

    def _live(self, run: Run) -> Shown:
        return Shown(run, "live", self._disturbed())

    def race(self, choice: PairChoice, request: Request, agreed_bytes: int) -> None:
        def keep(runs: list[Run]) -> None:
            self.choice = choice  # only now is it known to work
            self.show_own(self._live(runs[0]))

        request.check()
        check_heads(choice, request.drafter)
        work = partial(live_work.streamed_runs, request, [request.window])
        self.start(choice.for_drafter(request.drafter), work, keep, agreed_bytes)

    def compare_drafters(self, prompt: str) -> None:
        def keep(runs: list[Run]) -> None:
            if all(run.finished for run in runs):
                self.contests[prompt] = {run.request.drafter: self._live(run) for run in runs}
            else:
                self.problem = DraftlabError("stopped")

        work = partial(live_work.every_drafter, recordings.PROMPTS[prompt])
        self.start(self.choice.for_drafter("lookup"), work, keep)

    def sweep_windows(self, request: Request) -> None:
        def keep(runs: list[Run]) -> None:
            if sum(run.finished for run in runs) < 2:  # the chart that is there is better
                self.problem = DraftlabError("stopped")
            else:
                self.sweep = [self._live(run) for run in runs]

        work = partial(live_work.streamed_runs, request, recordings.SWEEP_WINDOWS)
        self.start(self.choice.for_drafter(request.drafter), work, keep)

    def models_are_here(self, drafter: str = "model") -> bool:
        """And this visitor may run them."""
        allowed = access.is_presenter() and not installation.obstacle()
        return allowed and RUNNER.download_bytes(self.choice.for_drafter(drafter)) == 0

    def collect(self) -> None:
        if self.job and self.job.done:
            job, self.job = self.job, None
            self.problem = job.error
            if job.error is None:
                self._when_done(job.result)

    def show_status(self, *, lanes: bool = True) -> None:
        """The job in progress, or the last problem. Always one element, so nothing remounts."""
        with st.container(key="status"):
            if self.job:
                sections = ["tokens", "live.job", *(f"drafters.{name}" for name in DRAFTERS)]
                view("job", texts=sections, on_action=self._on_job, id=self.job.id, lanes=lanes)
            elif self.problem:
                failed = self.problem.code not in _NOT_FAILURES
                prose.show(prose.notice(current_texts().error(self.problem), problem=failed))

    def _on_job(self, action: Action) -> None:
        if self.job and action.get("stop"):
            self.job.stop()


def live_session(step: str) -> LiveSession:
    session: LiveSession = st.session_state.setdefault("live", LiveSession())
    if step != session.step:  # a problem belongs to the screen that it arose on
        session.step, session.problem = step, None
    session.collect()
    return session
