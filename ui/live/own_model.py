"""The page's side of the model that runs in the learner's browser."""

from sim.errors import DraftlabError
from sim.records.run import RUN_FORMAT
from ui.drawing import Action
from ui.kit.run_views import STAGE_TEXTS, Shown

DRAFTERS = ("eagle", "lookup")
TEXTS = (*STAGE_TEXTS, "live.own", "live.form", "live.job", *(f"drafters.{d}" for d in DRAFTERS))


def finished_run(action: Action) -> Shown:
    """As export/model_host.py wrote it."""
    run = RUN_FORMAT.loads(str(action.get("run")))
    if not run.origin.is_a_browser:
        raise DraftlabError("bad_request")
    return Shown(run, "live")
