"""Whose file it is, from the names in a learning platform's bulk download."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import takewhile
from pathlib import PurePosixPath

from lesson.grading.archive import File
from sim.errors import DraftlabError

_MOODLE = re.compile(r"(?P<name>[^/]+?)_(?P<id>\d+)_assignsubmission_")
_BRIGHTSPACE = re.compile(
    r"(?:^|/)(?P<id>\d+)-\d+ - (?P<name>.+?) ?- (?P<date>.*?\d [AP]M(?= ?- |/))?"
)
_CANVAS = re.compile(
    r"(?:^|/)(?P<name>[^/]+?)_(?:LATE_)?(?P<id>\d+)_(?P<upload>\d+)_", re.IGNORECASE
)
# The assignment's title and the user name, both of which may hold underscores.
_BLACKBOARD = re.compile(r"([^/]+_[^/]+?)_attempt_(\d{4}(?:-\d\d){5})")
_MOST_FILES_OF_A_STUDENT = 6
_PLATFORMS = {_MOODLE: "Moodle", _BRIGHTSPACE: "Brightspace", _CANVAS: "Canvas"}


@dataclass(frozen=True)
class Owner:
    platform: str
    id: str  # the platform's own, which its gradebook goes by
    name: str
    attempt: str = ""  # its date and time, where the file's name has them
    upload: int = 0  # Canvas numbers the files as they arrive


def students(files: Mapping[str, File]) -> dict[str, Owner]:
    """By file name. Two students never get one name: where they would, each gets their number."""
    found, ids = _of_blackboard(files), defaultdict(set)
    matches = {
        name: match
        for name in files.keys() - found.keys()
        if (match := _MOODLE.search(name) or _BRIGHTSPACE.search(name) or _CANVAS.search(name))
    }
    unlikely = _not_from_canvas(matches)
    matches = {name: match for name, match in matches.items() if name not in unlikely}
    for match in matches.values():
        ids[match["name"]].add(match["id"])
    for name, match in matches.items():
        # Under Moodle's blind marking, everyone has the word for "Participant" as their name.
        is_blind = match.re is _MOODLE and match["name"].isalpha()
        is_shared = is_blind or len(ids[match["name"]]) > 1
        shown = f"{match['name']} {match['id']}" if is_shared else match["name"]
        parts = match.groupdict()
        attempt, upload = _in_order(parts.get("date") or ""), int(parts.get("upload") or 0)
        found[name] = Owner(_PLATFORMS[match.re], match["id"], shown, attempt, upload)
    return found


def is_receipt(name: str) -> bool:
    """Blackboard adds one to each attempt."""
    return bool(_BLACKBOARD.fullmatch((path := PurePosixPath(name)).stem)) and path.suffix == ".txt"


def _not_from_canvas(matches: Mapping[str, re.Match[str]]) -> set[str]:
    """Names such as hw_1_2_ana.py only look like its. It gives each file a number of its own."""
    canvas = {name: match for name, match in matches.items() if match.re is _CANVAS}
    # The same file may be in two downloads.
    distinct = {PurePosixPath(name).name: match for name, match in canvas.items()}.values()
    uploads, ids = (Counter(match[part] for match in distinct) for part in ("upload", "id"))
    return {
        name
        for name, match in canvas.items()
        if uploads[match["upload"]] > 1 or ids[match["id"]] > _MOST_FILES_OF_A_STUDENT
    }


def _in_order(date: str) -> str:
    """Brightspace's, if it is in English: Mar 1, 2026 905 AM."""
    with suppress(ValueError):
        day, time, half = date.rsplit(" ", 2)
        return datetime.strptime(f"{day} {time:0>4} {half}", "%b %d, %Y %I%M %p").isoformat()
    return ""


def _of_blackboard(files: Mapping[str, File]) -> dict[str, Owner]:
    matches = {name: match for name in files if (match := _BLACKBOARD.search(name))}
    stems = {name: match[1] for name, match in matches.items()}
    titles = {_title_by_receipt(stem, name, files[name]) for name, stem in stems.items()} - {""}
    if not titles and len(set(stems.values())) > 1:  # the title is what they all begin with
        columns = zip(*(stem.split("_")[:-1] for stem in stems.values()), strict=False)
        shared = takewhile(lambda words: len(set(words)) == 1, columns)
        titles = {"_".join(words[0] for words in shared)}

    def user(stem: str) -> str:
        title = max((each for each in titles if stem.startswith(f"{each}_")), key=len, default="")
        return stem.removeprefix(f"{title}_") if title else stem.partition("_")[2]

    return {name: Owner("Blackboard", user(m[1]), user(m[1]), m[2]) for name, m in matches.items()}


def _title_by_receipt(stem: str, name: str, file: File) -> str:
    """Each attempt comes with a text file that begins like `Name: Jo Doe (j_doe)`."""
    if is_receipt(name):
        with suppress(DraftlabError):
            first_line = file.read(500).decode(errors="replace").partition("\n")[0]
            named = re.search(r"\(([^()]+)\)\s*$", first_line)
            if named and stem.endswith(f"_{named[1]}"):
                return stem.removesuffix(f"_{named[1]}")
    return ""
