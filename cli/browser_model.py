"""Preparing the model that runs in browsers, for a site or for a class's server."""

from pathlib import Path

from tqdm import tqdm

from cli.terminal import note
from lesson.texts import Texts
from sim.errors import DraftlabError


def prepared_model(texts: Texts, without_it: str) -> Path | None:
    """If it cannot be had, the text `without_it` says so, and the command goes on."""
    from export import model, runtime

    try:
        runtime.python_files()
        if folder := model.cached():
            return folder
        note(texts("cli.export.model"))
        with tqdm(unit="B", unit_scale=True, delay=1) as bar:

            def progress(done: int, total: int) -> None:
                bar.total = total
                bar.update(done - bar.n)

            return model.made(progress)
    except DraftlabError as error:
        note(texts(without_it, why=texts.error(error)))
        return None
