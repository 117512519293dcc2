"""CSV files that are safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Iterable


def safe_csv(rows: Iterable[Iterable[object]]) -> bytes:
    out = io.StringIO()
    csv.writer(out).writerows([_inert(str(cell)) for cell in row] for row in rows)
    return out.getvalue().encode("utf-8-sig", "replace")  # without the mark, Excel garbles accents


def _inert(cell: str) -> str:
    """A spreadsheet runs a cell that starts like a formula, and in Spanish splits cells at `;`.

    Where it does, it also misses the quotes that keep a line break inside a cell.
    """
    cell = " ".join(cell.replace(";", ",").splitlines())
    return f"'{cell}" if cell.lstrip().startswith(("=", "+", "-", "@")) else cell
