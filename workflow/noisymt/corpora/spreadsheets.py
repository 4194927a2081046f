"""Tables with named columns, as spreadsheets save them."""

import csv
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import Any, NamedTuple

from noisymt.errors import InputError, suggest
from noisymt.text import one_line

SEPARATORS = {"csv": ",;\t", "tsv": "\t;,"}  # Where the header allows several, the first.
HEADER_WITHIN = 30  # Lines, so that a title and empty rows may come before it.


class _Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def named_column(
    lines: Iterator[str], field: str, separators: str, quotes: bool, name: str
) -> Iterator[str]:
    """Empty rows are left out."""
    top = list(islice(lines, HEADER_WITHIN))
    header = _find_header(top, field, separators, name)
    column, width = header.names.index(_folded(field)), _filled(header.names)
    below = (f"{line}\n" for line in chain(top[header.line :], lines))
    quoting: Any = csv.QUOTE_MINIMAL if quotes else csv.QUOTE_NONE
    reader = csv.reader(below, delimiter=header.separator, quoting=quoting, strict=True)
    start = header.line + 1
    try:
        for row in reader:
            if _filled(row):
                if not _filled(row) <= width <= len(row) <= len(header.names):
                    raise InputError(
                        f"{name}, line {start}: {len(row)} fields, where the header has {width} "
                        f"on line {header.line}; add the missing one, or quote a sentence that "
                        f"holds {header.separator!r}."
                    )
                if any("\t" in cell and "\n" in cell for cell in row):
                    raise csv.Error  # Stray quotes have joined whole rows.
                yield one_line(row[column], f"{name}, line {start}")
            start = header.line + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{name}, line {start}: a quoted field does not end where its quote does; double the "
            "quotes inside it, or give the column `quotes: false` if quotes are only text."
        ) from None


def _find_header(top: list[str], field: str, separators: str, name: str) -> _Header:
    rows = [
        _Header(
            number, separator, [*map(_folded, next(csv.reader([line], delimiter=separator), []))]
        )
        for number, line in enumerate(top, 1)
        for separator in separators
    ]
    if not (found := [row for row in rows if _folded(field) in row.names]):
        _, _, names = max(rows, key=_is_a_table_row, default=_Header(0, "", []))
        near = suggest(_folded(field), filter(None, names))
        raise InputError(f"{name}: no column is headed '{field}'; {near}")
    # A title may be the column's name, but it stands alone, with only empty rows below it.
    filled = (
        n for n, line in enumerate(top, 1) if n > found[0].line and line.strip(f" {separators}")
    )
    below = next(filled, 0)
    first = max((row for row in found if row.line in (found[0].line, below)), key=_is_a_table_row)
    header = max((row for row in found if row.line == first.line), key=lambda row: len(row.names))
    if header.names.count(_folded(field)) > 1:
        raise InputError(
            f"{name}, line {header.line}: two columns are headed '{field}'; rename one."
        )
    # Were it in several rows, it would be a value, such as a language's code.
    others = {row.line for row in found if row.line > header.line}
    for row in found:
        if others == {row.line} and row.line < len(top) and _could_replace(header, row):
            raise InputError(
                f"{name}: line {header.line} or line {row.line} could be the header; "
                "delete the one that is not."
            )
    return header


def _could_replace(header: _Header, row: _Header) -> bool:
    shared = {*header.names} & {*row.names} - {""}
    return len(shared) > 1 if _is_a_table_row(header) else _is_a_table_row(row)


def _is_a_table_row(row: _Header) -> bool:
    return sum(map(bool, row.names)) > 1


def _folded(heading: str) -> str:
    return heading.strip().casefold()


def _filled(cells: Iterable[str]) -> int:
    """How many there are, without the empty ones at the end."""
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)
