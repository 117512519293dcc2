"""Saving a document from the page, and opening one."""

import base64
from collections.abc import Callable
from typing import Any

from lesson.user_files import read_document
from sim.errors import DraftlabError
from sim.records.documents import Format
from ui.kit.views import Action, view


def file_buttons(
    section: str,
    kind: Format[Any],
    value: object | None,
    on_action: Callable[[Action], None],
    problem: str | None,
) -> None:
    """`section` of the texts has the labels `save` and `open`. A `problem` shows below them."""
    view(
        "files",
        key=f"files-{kind.name}",
        texts=[section],
        on_action=on_action,
        section=section,
        file_name=f"{kind.name}.json",
        document=None if value is None else kind.dumps(value),
        max_bytes=kind.max_bytes,
        problem=problem,
    )


def opened(action: Action, kind: Format[Any]) -> Any:
    """The document in an action of `file_buttons`. The browser does not send an oversized one."""
    if action.get("too_large"):
        raise DraftlabError("file_too_large", limit=kind.max_bytes // 1_000_000)
    try:
        content = base64.b64decode(str(action.get("content")))
    except ValueError as error:
        raise DraftlabError("file_not_json") from error
    return read_document(kind, content)
