"""One learner's side of the live page: their job, their last results and what went wrong."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import TypeVar

from lesson import recordings
from models import catalog, heads_store
from models.catalog import PairChoice
from sim.drafters.kinds import DRAFTERS, TRAINED
from sim.errors import DraftlabError
from sim.records.run import Request, Run
from ui import tab_storage
from ui.drawing import Action, Handler, current_texts, group, here
from ui.kit import prose, url
from ui.kit.run_views import STAGE_TEXTS, Shown
from ui.kit.views import view
from ui.live import kept_runs
from ui.live import work as live_work
from ui.live.job import Job, Work

T = TypeVar("T")
OWN_RUN, SWEEP = "run", "sweep"  # names in the tab's storage
_NOT_FAILURES = ("stopped", "confirm_download")


def offered_pairs() -> list[PairChoice]:
    return PairChoice.from_environment().with_other_targets()


def check_heads(choice: PairChoice, drafter: str) -> None:
    """The lesson's own targets can be judged by name, before anything is downloaded or unloaded."""
    if drafter in TRAINED and choice.target in catalog.DOWNLOAD_BYTES:
        heads_store.find_heads(drafter, choice.target)


@dataclass
class LiveSession:
    """The results are in the tab's storage, so a new session finds all that an old one had."""

    problem: DraftlabError | None = None
    job: Job | None = None

    @property
    def choice(self) -> PairChoice:
        """The pair of the learner's last run, which is known to work."""
        pairs, target = offered_pairs(), self.read("target", str)
        return next((pair for pair in pairs if pair.target == target), pairs[0])

    @property
    def own_run(self) -> Shown | None:
        return next(iter(self.runs(OWN_RUN)), None)

    def read(self, name: str, parse: Callable[[str], T]) -> T | None:
        try:
            return tab_storage.read(name, parse)
        except DraftlabError as error:
            self.problem = error
            return None

    def runs(self, name: str) -> list[Shown]:
        """A browser that has been locked again no longer shows what the presenter ran."""
        kept, locked = self.read(name, kept_runs.loads) or [], here().host.key == "missing"
        return [shown for shown in kept if not (locked and _is_the_presenters(shown))]

    def forget(self, name: str) -> None:
        tab_storage.write(name, "")

    def contest(self, prompt: str) -> dict[str, Shown]:
        return {shown.run.request.drafter: shown for shown in self.runs(f"contest.{prompt}")}

    def shown_run(self) -> Shown:
        name = url.one_of("recording", recordings.ON_SHOW)
        if not name and (own := self.own_run):
            return own
        name = name or current_texts()("live.first_recording")
        return Shown(recordings.recorded_run(name), "recorded")

    def keep(self, name: str, shown: Shown) -> None:
        tab_storage.write(name, kept_runs.dumps([shown]))

    def show_own(self, shown: Shown) -> None:
        self.keep(OWN_RUN, shown)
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
        self,
        name: str,
        choice: PairChoice,
        work: Work,
        when_done: Callable[[Job], None],
        agreed_bytes: int = 0,
    ) -> None:
        """After a reload, `when_done` is called from another session than this one."""
        if not (models := here().host.models):
            raise DraftlabError("presenter_only")
        if not self.job:  # or it was a double click
            job = models.start(choice, work, agreed_bytes)
            job.name, job.when_done = name, when_done
            self._follow(job)

    def start_runs(self, name: str, choice: PairChoice, work: Work) -> None:
        """`runs(name)` will have them."""
        self.start(name, choice, work, _keep_runs)

    def abandon(self) -> None:
        if self.job:
            self.job.stop()
        self._let_go()
        self.problem = None

    def race(
        self, choice: PairChoice, request: Request, agreed_bytes: int, *, fastest: bool
    ) -> None:
        """With `fastest`, the drafter that wins on this machine replaces the request's."""

        def keep(job: Job) -> None:
            _keep_runs(job)
            tab_storage.write("target", choice.target)
            here().host.query.pop("recording", None)

        request.check()
        check_heads(choice, request.drafter)
        work = partial(live_work.streamed_runs, request, [request.window])
        if fastest:
            work = partial(live_work.fastest_run, request)
        self.start(OWN_RUN, choice.for_drafter(request.drafter), work, keep, agreed_bytes)

    def compare_drafters(self, prompt: str) -> None:
        work = partial(live_work.every_drafter, recordings.PROMPTS[prompt])
        self.start_runs(f"contest.{prompt}", self.choice.for_drafter("lookup"), work)

    def sweep_windows(self, request: Request) -> None:
        work = partial(live_work.streamed_runs, request, recordings.SWEEP_WINDOWS)
        self.start_runs(SWEEP, self.choice.for_drafter(request.drafter), work)

    def models_are_here(self, drafter: str = "model") -> bool:
        """And this visitor may run them."""
        models = here().host.models
        if models is None or models.obstacle():
            return False
        return models.download_bytes(self.choice.for_drafter(drafter)) == 0

    def collect(self) -> None:
        """Takes up a job that this tab began before a reload, and keeps a finished job's result."""
        job_id, models = self.read("job", str), here().host.models
        if job_id and not self.job:
            if models and (found := models.find(job_id)):
                self._follow(found)
            else:
                self._let_go()
                self.problem = DraftlabError("job_lost")
        if (job := self.job) and job.done:
            self.problem = job.error
            try:
                if job.error is None:
                    job.when_done(job)
            except DraftlabError as error:
                self.problem = error
            self._let_go()

    def _follow(self, job: Job) -> None:
        self.job = job
        job.tabs.append(here().host.is_connected)
        tab_storage.write("job", job.id)

    def _let_go(self) -> None:
        if self.job:
            self.job.collected = True
        self.job = None
        self.forget("job")

    def show_status(self, *, lanes: bool = True) -> None:
        """The job in progress, or the last problem. Always one element, so nothing remounts."""
        with group("job-status"):
            if job := self.job:
                sections = [*STAGE_TEXTS, "live.job", *(f"drafters.{name}" for name in DRAFTERS)]
                view(
                    "live/job",
                    texts=sections,
                    on_action=lambda _: job.stop(),
                    id=job.id,
                    lanes=lanes,
                )
            elif self.problem:
                failed = self.problem.code not in _NOT_FAILURES
                prose.show(prose.notice(current_texts().error(self.problem), problem=failed))
            elif tab_storage.storage().full:
                prose.say("live.no_room", "notice")


def _is_the_presenters(shown: Shown) -> bool:
    return shown.source == "live" and not shown.run.origin.is_a_browser


def _keep_runs(job: Job) -> None:
    """Unless they were stopped: what was there before is then better."""
    runs: list[Run] = job.result
    if not all(run.finished for run in runs):
        raise DraftlabError("stopped")
    shown = [Shown(run, "live", job.disturbed) for run in runs]
    tab_storage.write(job.name, kept_runs.dumps(shown))


def live_session() -> LiveSession:
    session: LiveSession = here().host.state.setdefault("live", LiveSession())
    if here().arrived:  # a problem belongs to the screen that it arose on
        session.problem = None
    session.collect()
    return session
