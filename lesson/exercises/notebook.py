"""The exercise as a Jupyter notebook. python -m lesson.exercises.notebook rewrites notebooks/."""

import json

from lesson import ASSETS
from lesson.exercises.steps import STEPS
from lesson.texts import FALLBACK, Texts, languages, texts_for

FOLDER = ASSETS.parent / "notebooks"
_IMPORTS = """import numpy as np

from draftlab.sim import Table, check_rule, decode, draw, theory

coin = np.random.default_rng(0).random
[draw([0.6, 0.3, 0.1], coin) for _ in range(10)]"""
_TRIALS = {
    "greedy": """p = np.array([[0.6, 0.3, 0.1], [0.2, 0.7, 0.1], [0.1, 0.1, 0.8]])
expected = {(0, 1): (2, 2), (0, 2): (1, 1), (1, 1): (0, 0)}
{draft: verify_greedy(list(draft), p) == outcome for draft, outcome in expected.items()}""",
    "residual": """left = residual(np.array([0.5, 0.4, 0.1]), np.array([0.2, 0.3, 0.5]))
left is not None and np.allclose(left, [0.75, 0.25, 0])""",
    "verify": "report = check_rule(verify)\nreport",
}
_LOOP = """target, drafter = Table([[0.6, 0.3, 0.1]]), Table([[0.3, 0.3, 0.4]], window=4)
if report.histogram or report.passed:
    trace = decode(target, drafter, [0], max_new_tokens=20_000, coin=coin, rule=verify)
    print(np.bincount(trace.tokens) / len(trace.tokens))
    print(trace.tokens_per_pass, theory.tokens_per_pass(0.7, 4))"""


def file_name(language: str) -> str:
    return f"write-the-rule{'' if language == FALLBACK else f'.{language}'}.ipynb"


def notebook(texts: Texts) -> str:
    def words(section: str, level: str = "##") -> dict[str, object]:
        title, lede = (texts.markdown(f"code.{section}.{part}") for part in ("title", "lede"))
        return {"cell_type": "markdown", "source": f"{level} {title}\n\n{lede}"}

    def code(source: str) -> dict[str, object]:
        return {"cell_type": "code", "execution_count": None, "outputs": [], "source": source}

    cells = [words("notebook", "#"), code(_IMPORTS)]
    for step in STEPS:
        cells += [
            words(step),
            code(texts.entries[f"code.{step}.starter"].strip()),
            code(_TRIALS[step]),
        ]
    cells += [words("in_the_loop"), code(_LOOP)]
    kernel = {"display_name": "Python 3", "language": "python", "name": "python3"}
    document = {
        "cells": [cell | {"id": f"cell-{n}", "metadata": {}} for n, cell in enumerate(cells)],
        "metadata": {"kernelspec": kernel},
        "nbformat": 4,
        "nbformat_minor": 5,
    }
    return json.dumps(document, ensure_ascii=False, indent=1) + "\n"


if __name__ == "__main__":
    for each in languages():
        (FOLDER / file_name(each)).write_text(notebook(texts_for(each)), "utf-8")
