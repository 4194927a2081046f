"""Cells of the TSV that noisymt writes, where no spreadsheet may take text for a formula."""

import csv
import io
import re
from collections.abc import Iterable

# Text that already begins with apostrophes gets one more, so that the escape can be undone.
_FORMULA = r"['\s]*[-=+@\uff0d\uff1d\uff0b\uff20]."
# How the headers of noisymt's own sheets begin.
_SHEETS = (
    ["system", "test", "metric"],
    ["system", "test", "line", "flag"],
    ["test", "metric", "system", "other"],
    ["system", "noise", "rate"],
    ["noise", "rate", "source", "output"],
)


def escaped(text: str) -> str:
    cell = re.sub(r"[\t\r\n]", " ", text)
    return f"'{cell}" if re.match(_FORMULA, cell) else cell


def unescaped(cell: str) -> str:
    return cell[1:] if re.match(f"'{_FORMULA}", cell) else cell


def is_ours(headings: list[str]) -> bool:
    """Whether they head one of noisymt's own sheets. In any other table, an apostrophe is text."""
    return any(headings[: len(start)] == start for start in _SHEETS)


def line(cells: Iterable[str]) -> str:
    csv.writer(text := io.StringIO(), delimiter="\t", lineterminator="\n").writerow(cells)
    return text.getvalue().removesuffix("\n")
