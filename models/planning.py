"""The one door from code without torch to code with it."""

from typing import TYPE_CHECKING

from models import catalog, installation
from sim.errors import DraftlabError

if TYPE_CHECKING:
    from models.plan import Plan


def fresh_plan(choice: catalog.PairChoice) -> "Plan":
    """Drop any old pair first, so that its memory counts as free."""
    if installation.obstacle():
        raise DraftlabError("no_torch")
    try:
        from models import device
        from models.plan import plan_pair
    except (ImportError, OSError) as error:  # installed, but not for this machine
        raise DraftlabError("no_torch") from error
    device.release_memory()
    return plan_pair(choice)
