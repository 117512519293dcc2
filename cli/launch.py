"""The console script's entry point."""

import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent


def main() -> int:
    # The project is installed as the one package `draftlab`, so that names such as `sim` and
    # `models` never reach site-packages. They become importable here, for this process only.
    sys.path.insert(0, str(ROOT))
    from cli.main import run

    return run(sys.argv[1:])
