"""Where Draftlab keeps what users make, and what it can fetch again."""

import os
from pathlib import Path

import platformdirs


def data_folder() -> Path:
    chosen = os.environ.get("DRAFTLAB_DATA")
    return Path(chosen).expanduser() if chosen else platformdirs.user_data_path("draftlab", False)


def cache_folder() -> Path:
    chosen = os.environ.get("DRAFTLAB_CACHE")
    return Path(chosen).expanduser() if chosen else platformdirs.user_cache_path("draftlab", False)
