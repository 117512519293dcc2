"""The one loaded model pair, and the lock that gives it to one job at a time."""

import logging
import threading
from typing import TYPE_CHECKING

from models import catalog, installation
from models.catalog import PairChoice
from models.planning import fresh_plan
from server import traffic
from sim.errors import DraftlabError
from ui.live.job import GRACE_SECONDS, Job, Work

if TYPE_CHECKING:
    from models.pair import Pair

_MOST_UNCOLLECTED = 50  # results that wait for their tabs to come back


class ModelRunner:
    """The `Models` of ui/host.py."""

    obstacle = staticmethod(installation.obstacle)

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._jobs: list[Job] = []  # the latest comes last
        self._loaded: tuple[PairChoice, Pair] | None = None
        self._download_bytes: dict[PairChoice, int] = {}

    @property
    def pair(self) -> "Pair | None":
        loaded = self._loaded
        return loaded[1] if loaded else None

    @property
    def state(self) -> str:
        return "ready" if self._loaded else "warming" if self._lock.locked() else "absent"

    def find(self, job_id: str) -> Job | None:
        return next((job for job in self._jobs if job.id == job_id), None)

    def download_bytes(self, choice: PairChoice) -> int | None:
        from models import hub

        absent = [name for name in choice.names if not hub.on_disk(name)]
        if all(name in catalog.DOWNLOAD_BYTES for name in absent):
            return sum(catalog.DOWNLOAD_BYTES[name] for name in absent)
        return self._download_bytes.get(choice)

    def start(self, choice: PairChoice, work: Work, agreed_bytes: int) -> Job:
        latest = self._jobs[-1] if self._jobs else Job()
        last = latest.events[-1] if latest.events else {}
        # A run that was stopped, or whose tab was reloaded, is about to end and worth waiting for.
        ending = latest.stopped or not latest.owner_is_there()
        patience = 2 * GRACE_SECONDS if ending and last.get("kind") != "download" else 0
        if not self._lock.acquire(timeout=patience):
            if last.get("kind") == "download":
                raise DraftlabError("busy_downloading", share=last["done"] / max(last["total"], 1))
            raise DraftlabError("busy")
        job, waiting = Job(), [each for each in self._jobs if not each.collected]
        self._jobs = [*waiting[-_MOST_UNCOLLECTED:], job]
        arguments = (job, choice, work, agreed_bytes)
        threading.Thread(target=self._run, args=arguments, daemon=True).start()
        return job

    def stops_within(self, seconds: float) -> bool:
        if self._jobs:
            self._jobs[-1].stop()
        return self._lock.acquire(timeout=seconds)

    def _run(self, job: Job, choice: PairChoice, work: Work, agreed_bytes: int) -> None:
        try:
            pair = self._pair_for(choice, job, agreed_bytes)
            job.checkpoint()
            mattered = traffic.watch()
            job.result = work(pair, job)
            job.disturbed = mattered()
        except DraftlabError as error:
            # A copy, because the original's traceback would keep the weights alive.
            job.error = DraftlabError(error.code, **error.values)
        except Exception as error:
            logging.getLogger(__name__).exception("A live run failed")
            job.error = DraftlabError("run_failed", detail=type(error).__name__)
            if self._loaded and self._loaded[1].target.device != "cpu":
                self._loaded = None  # a GPU may stay broken, and the next load would fall back
        finally:
            self._lock.release()
            job.done = True

    def _pair_for(self, choice: PairChoice, job: Job, agreed_bytes: int) -> "Pair":
        if self._loaded and self._loaded[0].covers(choice):
            return self._loaded[1]
        job.report("phase", phase="checking")
        self._loaded = None
        plan = fresh_plan(choice)
        self._download_bytes[choice] = plan.download_bytes
        if plan.download_bytes > 1.01 * agreed_bytes:
            raise DraftlabError("confirm_download", gigabytes=plan.download_bytes / 1e9)
        shown = -1

        def progress(done: int, total: int) -> None:
            nonlocal shown
            # A file cannot be resumed, so a reload or a closed tab must not throw it away.
            if job.stopped:
                raise DraftlabError("stopped")
            if (step := 200 * done // max(total, 1)) != shown:
                shown = step
                job.report("download", done=done, total=total)

        plan.download(progress)
        job.checkpoint()
        job.report("phase", phase="loading")
        from models import first_press

        self._loaded = (choice, first_press.load(plan, job.timing))
        return self._loaded[1]


RUNNER = ModelRunner()
