"""Tables of text, as spreadsheets and scripts save them."""

import csv
import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import Any, NamedTuple

from noisymt.core import tsv
from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import one_line
from noisymt.corpora.settings import Reading

SEPARATORS = {"csv": ",;\t", "tsv": "\t;,"}  # Where the header allows several, the first.
HEADER_WITHIN = 30  # Lines, so that a title and empty rows may come before it.
MAX_ROW_CHARACTERS = 1_000_000

# What spreadsheets, in their commoner languages, make of a post that begins with =, + or -.
_FORMULA_ERROR = re.compile(
    r"#(?:¿?(?:NAME|NOM|NOME|NOMBRE|NAAM|NAMN|NAVN|NAZWA|NÁZEV|NIMI|NÉV|AD|ИМЯ)\?|N/A|NV|DIV/0!"
    r"|¡?(?:VALUE|VALEUR|VALOR|VALORE|WERT|WAARDE|ЗНАЧ|REF|BEZUG|NUM|NULL|SPILL|ERROR)!)|Err:5\d\d"
)
_ENCLOSED = re.compile(r'"((?:[^"]|"")*+)"')
_NEEDS_QUOTES = re.compile('[",;]')

Row = tuple[int, list[str]]  # The line that it begins on, and its cells.


class Header(NamedTuple):
    line: int
    separator: str
    names: list[str]


def table_column(
    lines: Iterator[str], reading: Reading, kind: str, name: str, may_be_numbers: bool
) -> Iterator[str]:
    if isinstance(reading.field, int):
        rows = _rows(lines, 1, "\t", True, name) if reading.quotes else _split(lines)
        rows = _unless_quoted(rows, name) if reading.quotes is None else rows
        cells = _numbered_column(rows, reading.field, reading.uneven == "blank", name)
        if not may_be_numbers:
            cells = _unless_only_numbers(cells, reading.field, name)
    else:
        cells = _named_column(lines, str(reading.field), SEPARATORS[kind], reading.quotes, name)
    return (checked_cell(cell, reading, f"{name}, line {line}") for line, cell in cells)


def checked_cell(cell: str, reading: Reading, place: str) -> str:
    if _FORMULA_ERROR.fullmatch(cell) and not any(mark in cell for mark in reading.missing):
        raise InputError(
            f"{place}: a spreadsheet took this text for a formula, and left {cell} in its place; "
            "import the original again, with the column's type set to text."
        )
    return one_line(cell, place)


def _split(lines: Iterable[str]) -> Iterator[Row]:
    return ((number, line.split("\t")) for number, line in enumerate(lines, 1))


def _rows(
    lines: Iterable[str], start: int, separator: str, quotes: bool | None, name: str, width: int = 0
) -> Iterator[Row]:
    """Unless `quotes` is given, a cell of several lines is refused if each could be a whole row."""
    taken: deque[str] = deque()

    def feed() -> Iterator[str]:
        size = 0
        for line in lines:
            if (size := len(line) + 1 + (size if taken else 0)) > MAX_ROW_CHARACTERS:
                raise InputError(
                    f"{name}, line {start}: its quotes make a row longer than the limit of "
                    f"{MAX_ROW_CHARACTERS:,} characters."
                )
            taken.append(line)
            yield f"{line}\n"

    quoting: Any = csv.QUOTE_NONE if quotes is False else csv.QUOTE_MINIMAL
    options = {"quoting": quoting, "strict": True, "skipinitialspace": True}
    try:
        for row in csv.reader(feed(), delimiter=separator, **options):
            counts = [line.count(separator) + 1 for line in taken if line.strip()]
            has_one_pair = sum(line.replace('""', "").count('"') for line in taken) == 2
            are_rows = (has_one_pair and set(counts) == {width}) or any(
                "\t" in c and "\n" in c for c in row
            )
            if quotes is None and len(counts) > 1 and are_rows:
                raise InputError(
                    f"{name}, line {start}: a quote here joins {len(counts)} lines that could be "
                    "rows; give `quotes: false` if quotes are only text, or `quotes: true` if a "
                    "cell has several lines."
                )
            yield start, row
            start += len(taken)
            taken.clear()
    except csv.Error:
        raise InputError(
            f"{name}, line {start}: a quoted field does not end where its quote does; double the "
            "quotes inside it, or give `quotes: false` if quotes are only text."
        ) from None


def _unless_quoted(rows: Iterable[Row], name: str) -> Iterator[Row]:
    """Refuses a file whose every quote stands where a spreadsheet would have put it."""
    first, is_text, has_bare_text, has_needless_quotes = 0, False, False, False
    for line, cells in rows:
        for cell in cells:
            if is_text:
                break
            if enclosed := _ENCLOSED.fullmatch(cell):
                first = first or line
                has_needless_quotes |= not _NEEDS_QUOTES.search(enclosed[1])
            else:
                is_text |= '"' in cell
                has_bare_text |= any(map(str.isalpha, cell))
        yield line, cells
    if first and not is_text and not (has_bare_text and has_needless_quotes):
        raise InputError(
            f"{name}, line {first}: quotes enclose a field, as a spreadsheet saves it; give "
            "`quotes: true` to remove them, or `quotes: false` if they are part of the text."
        )


def _numbered_column(
    rows: Iterable[Row], field: int, blanks_uneven: bool, name: str
) -> Iterator[tuple[int, str]]:
    fewest = most = 0
    for number, cells in rows:
        if not (filled := _filled(cells)):  # Empty fields at the end may come and go.
            yield number, ""
            continue
        fewest, most = fewest or filled, most or len(cells)
        is_uneven = len(cells) < fewest or filled > most
        if is_uneven and blanks_uneven:
            yield number, ""
            continue
        if len(cells) < field:
            raise InputError(
                f"{name}, line {number}: field {field} is wanted, "
                f"but the row has only {len(cells)} (fields are separated by tabs)."
            )
        if is_uneven:
            raise InputError(
                f"{name}, line {number}: {len(cells)} fields, where the first row has {most}; "
                "a tab is missing, or there is one inside a sentence."
            )
        yield number, cells[field - 1]


def _unless_only_numbers(
    cells: Iterable[tuple[int, str]], field: int, name: str
) -> Iterator[tuple[int, str]]:
    """Someone who counts fields from 0 may have named a column of ids."""
    has_numbers = has_text = False
    for line, cell in cells:
        if cell.isdigit():
            has_numbers = True
        elif cell:
            has_text = True
        yield line, cell
    if has_numbers and not has_text:
        raise InputError(f"{name}: field {field} holds only numbers; `field` counts from 1.")


def _named_column(
    lines: Iterator[str], field: str, separators: str, quotes: bool | None, name: str
) -> Iterator[tuple[int, str]]:
    """Empty rows are left out."""
    top = list(islice(lines, HEADER_WITHIN))
    candidates = [
        as_header(number, next(csv.reader([line], delimiter=s, skipinitialspace=True), []), s)
        for number, line in enumerate(top, 1)
        for s in separators
    ]
    header, column = find_header(candidates, field, name)
    width, most = _filled(header.names), len(header.names)
    below, is_ours = chain(top[header.line :], lines), tsv.is_ours(header.names)
    for start, row in _rows(below, header.line + 1, header.separator, quotes, name, most):
        if _filled(row):
            if not _filled(row) <= width <= len(row) <= most:
                raise InputError(
                    f"{name}, line {start}: {len(row)} fields, where the header has {width} "
                    f"on line {header.line}; add the missing one, or quote a sentence that "
                    f"holds {header.separator!r}."
                )
            yield start, tsv.unescaped(row[column]) if is_ours else row[column]


def as_header(line: int, cells: Iterable[str], separator: str = "") -> Header:
    return Header(line, separator, [*map(_folded, cells)])


def has_heading(rows: Iterable[Header], field: str) -> bool:
    return any(_folded(field) in row.names for row in rows)


def find_header(rows: Sequence[Header], field: str, name: str) -> tuple[Header, int]:
    """The header among a table's first rows, and the place of the column that `field` heads."""
    candidates = [row for row in rows if _folded(field) in row.names]
    if not candidates or _follows_a_row_as_wide(candidates[0], rows):
        likeliest = max(rows, key=_is_a_table_row, default=Header(0, "", []))
        near = suggest(_folded(field), filter(None, likeliest.names))
        raise InputError(f"{name}: no column is headed '{field}'; {near}")
    # A title may be the column's name, but it stands alone, with only empty rows below it.
    empty = {row.line for row in rows if not any(row.names)}
    below = next(
        (row.line for row in rows if row.line > candidates[0].line and row.line not in empty), 0
    )
    first = max(
        (row for row in candidates if row.line in (candidates[0].line, below)), key=_is_a_table_row
    )
    header = max(
        (row for row in candidates if row.line == first.line), key=lambda row: len(row.names)
    )
    if header.names.count(_folded(field)) > 1:
        raise InputError(
            f"{name}, line {header.line}: two columns are headed '{field}'; rename one."
        )
    # Were it in several rows, it would be a value, such as a language's code.
    others = {row.line for row in candidates if row.line > header.line}
    for row in candidates:
        if others == {row.line} and row.line < rows[-1].line and _could_replace(header, row):
            raise InputError(
                f"{name}: line {header.line} or line {row.line} could be the header; "
                "delete the one that is not."
            )
    return header, header.names.index(_folded(field))


def _follows_a_row_as_wide(row: Header, rows: Iterable[Header]) -> bool:
    """Such a row holds values, and not headings."""
    above = [r for r in rows if r.line == row.line - 1 and r.separator == row.separator]
    return any(sum(map(bool, r.names)) >= _filled(row.names) > 1 for r in above)


def _could_replace(header: Header, row: Header) -> bool:
    shared = {*header.names} & {*row.names} - {""}
    return len(shared) > 1 if _is_a_table_row(header) else _is_a_table_row(row)


def _is_a_table_row(row: Header) -> bool:
    return sum(map(bool, row.names)) > 1


def _folded(heading: str) -> str:
    return heading.strip().casefold()


def _filled(cells: Iterable[str]) -> int:
    """How many there are, without the empty ones at the end."""
    return max((at for at, cell in enumerate(cells, 1) if cell.strip()), default=0)
