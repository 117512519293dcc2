"""The zip file that Gradescope builds an autograder from: two scripts, and Draftlab's source."""

from importlib import metadata
from pathlib import Path

from export import tools
from lesson import ASSETS

_SOURCE = (
    *(
        f"{folder}/**/*.py"
        for folder in ("cli", "export", "lesson", "models", "server", "sim", "ui")
    ),
    *("cli/grading/deno.txt", "export/wheels.txt", "export/package*.json", "web/**/*.mjs"),
    *("assets/texts/*/*.toml", "LICENSE"),
)
_NEEDED = ("filelock", "httpx2", "numpy", "platformdirs", "psutil", "tqdm")


def package(language: str) -> bytes:
    """Its feedback is in that language."""
    scripts = tools.read(Path(__file__).with_name("gradescope"), "*")
    # A checkout on Windows may have changed their line ends.
    files = {name: script.replace(b"\r\n", b"\n") for name, script in scripts.items()}
    pins = "".join(f"{name}<={metadata.version(name)}\n" for name in _NEEDED)
    files |= {"requirements.txt": pins.encode(), "language": language.encode()}
    return tools.zipped(files | tools.read(ASSETS.parent, *_SOURCE), deflated=True)
