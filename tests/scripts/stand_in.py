"""An installer of live mode that ends when a test tells it to."""

from dataclasses import dataclass
from pathlib import Path

_SCRIPT = """import pathlib, select, sys
outcome = pathlib.Path(__file__).with_name("outcome")
while not outcome.exists():
    if select.select([sys.stdin], [], [], 0.05)[0]:  # the server has gone
        sys.exit(1)
sys.exit(outcome.read_text() or None)
"""


@dataclass
class StandInInstaller:
    """A `draftlab` started with `environment` is installing live mode until `finish`."""

    folder: Path

    @property
    def environment(self):
        script = self.folder / "installer.py"
        script.write_text(_SCRIPT)
        return {"DRAFTLAB_INSTALLER": str(script)}

    def finish(self, error=""):
        """With `error`, it fails in pip's words."""
        (self.folder / "draft").write_text(error)
        (self.folder / "draft").rename(self.folder / "outcome")
