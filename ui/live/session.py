"""One learner's side of the live page: their job, their last results and what went wrong."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache, partial

from lesson import recordings
from models import best_setup, catalog, heads_store
from models.catalog import PairChoice
from sim.drafters.kinds import DRAFTERS, TRAINED
from sim.errors import DraftlabError
from sim.records.run import Request, Run
from ui import actions
from ui.drawing import Action, Handler, Wait, current_texts, group, here
from ui.kit import prose, url
from ui.kit.run_views import STAGE_TEXTS, Shown
from ui.kit.views import view
from ui.live import work as live_work
from ui.live.job import Job, Work

_NOT_FAILURES = ("stopped", "confirm_download")


def offered_pairs() -> list[PairChoice]:
    pairs = PairChoice.from_environment().with_other_targets()
    on_cpu = best_setup.remembered().faster_on_cpu if pairs[0].device == "auto" else ()
    return [replace(pair, device="cpu") if pair.target in on_cpu else pair for pair in pairs]


def check_heads(choice: PairChoice, drafter: str) -> None:
    """The lesson's own targets can be judged by name, before anything is downloaded or unloaded."""
    if drafter in TRAINED and choice.target in catalog.DOWNLOAD_BYTES:
        heads_store.find_heads(drafter, choice.target)


@dataclass
class LiveSession:
    choice: PairChoice = field(default_factory=lambda: offered_pairs()[0])
    own_run: Shown | None = None
    sweep: list[Shown] = field(default_factory=list)
    contests: dict[str, dict[str, Shown]] = field(default_factory=dict)  # by prompt
    class_runs: dict[str, Shown] = field(default_factory=dict)  # by prompt
    problem: DraftlabError | None = None
    job: Job | None = None
    _when_done: Callable[[Job], None] = lambda _: None

    def shown_run(self) -> Shown:
        name = url.one_of("recording", recordings.ON_SHOW)
        if self.own_run and not name:
            return self.own_run
        return Shown(recordings.recorded_run(name or current_texts()("home.recording")), "recorded")

    def show_own(self, shown: Shown) -> None:
        self.own_run = shown
        here().host.query.pop("recording", None)

    def action(self, handler: Handler) -> Handler:
        """What goes wrong in it is shown on the page until the next action."""

        def act(action: Action) -> None:
            self.problem = None
            try:
                handler(action)
            except DraftlabError as error:
                self.problem = error

        return act

    def start(
        self, choice: PairChoice, work: Work, when_done: Callable[[Job], None], agreed: int = 0
    ) -> None:
        if not (models := here().host.models):
            raise DraftlabError("presenter_only")
        if not self.job:  # or it was a double click
            self.job, self._when_done = models.start(choice, work, agreed), when_done

    def start_runs(
        self, choice: PairChoice, work: Work, keep: Callable[[list[Shown]], None], agreed: int = 0
    ) -> None:
        """`keep` gets the runs, unless they were stopped: what was there before is then better."""

        def when_done(job: Job) -> None:
            runs: list[Run] = job.result
            if all(run.finished for run in runs):
                keep([Shown(run, "live", job.disturbed) for run in runs])
            else:
                self.problem = DraftlabError("stopped")

        self.start(choice, work, when_done, agreed)

    def abandon(self) -> None:
        if self.job:
            self.job.stop()
        self.job = self.problem = None

    def race(self, choice: PairChoice, request: Request, agreed_bytes: int) -> None:
        def keep(runs: list[Shown]) -> None:
            self.choice = choice  # only now is it known to work
            self.show_own(runs[0])

        request.check()
        check_heads(choice, request.drafter)
        work = partial(live_work.streamed_runs, request, [request.window])
        self.start_runs(choice.for_drafter(request.drafter), work, keep, agreed_bytes)

    def compare_drafters(self, prompt: str) -> None:
        def keep(runs: list[Shown]) -> None:
            self.contests[prompt] = {shown.run.request.drafter: shown for shown in runs}

        work = partial(live_work.every_drafter, recordings.PROMPTS[prompt])
        self.start_runs(self.choice.for_drafter("lookup"), work, keep)

    def sweep_windows(self, request: Request) -> None:
        work = partial(live_work.streamed_runs, request, recordings.SWEEP_WINDOWS)
        keep = partial(setattr, self, "sweep")
        self.start_runs(self.choice.for_drafter(request.drafter), work, keep)

    def models_are_here(self, drafter: str = "model") -> bool:
        """And this visitor may run them."""
        models = here().host.models
        if models is None or models.obstacle():
            return False
        return models.download_bytes(self.choice.for_drafter(drafter)) == 0

    def collect(self) -> None:
        if self.job and self.job.done:
            job, self.job = self.job, None
            self.problem = job.error
            if job.error is None:
                self._when_done(job)

    def show_status(self, *, lanes: bool = True) -> None:
        """The job in progress, or the last problem. Always one element, so nothing remounts."""
        with group("status"):
            if job := self.job:
                job.owner_is_there = here().host.is_connected
                sections = [*STAGE_TEXTS, "live.job", *(f"drafters.{name}" for name in DRAFTERS)]
                view("job", texts=sections, on_action=lambda _: job.stop(), id=job.id, lanes=lanes)
            elif self.problem:
                failed = self.problem.code not in _NOT_FAILURES
                prose.show(prose.notice(current_texts().error(self.problem), problem=failed))


@lru_cache(maxsize=16)
def _outliving_a_reload(tab: str) -> LiveSession:
    return LiveSession()


def live_session() -> LiveSession:
    host, tab = here().host, actions.tab().id
    if tab is None:
        raise Wait
    if "live" not in host.state:
        host.state["live"] = _outliving_a_reload(tab) if host.models else LiveSession()
    session: LiveSession = host.state["live"]
    if here().arrived:  # a problem belongs to the screen that it arose on
        session.problem = None
    session.collect()
    return session
