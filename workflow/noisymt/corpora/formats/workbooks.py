"""A column of an Excel workbook."""

import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import islice
from typing import Any

import openpyxl
from lxml import etree
from openpyxl.utils.escape import unescape

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import refusing_damage
from noisymt.corpora.archives import require_bounded
from noisymt.corpora.formats.spreadsheets import (
    HEADER_WITHIN,
    Header,
    as_header,
    checked_cell,
    find_header,
    has_heading,
)
from noisymt.corpora.formats.structured import Opener, elements, tag_of
from noisymt.corpora.settings import Reading

MAX_BYTES = 200 * 10**6
MAX_ROWS, MAX_COLUMNS = 2**20, 2**14  # Excel's own.

_PARSED = re.compile(r"xl/(worksheets/[^/]+|sharedStrings|styles|workbook)\.xml")
_DAMAGE = (zipfile.BadZipFile, LookupError, ValueError, SyntaxError, etree.Error)


def workbook_column(opener: Opener, reading: Reading, name: str) -> Iterator[str]:
    """Empty rows are left out."""
    with opener() as stream:
        content = stream.read(MAX_BYTES + 1)
    _require_small(len(content), name)
    with refusing_damage(f"{name}: it is damaged, has a password, or is no workbook.", *_DAMAGE):
        with zipfile.ZipFile(io.BytesIO(content)) as archive:
            _check_parts(archive, name)
        # One view has each formula's last value, and the other shows that it is a formula.
        values, formulas = (_load(content, data_only) for data_only in (True, False))
        sheet = _chosen_sheet(values, reading, name)
        name = f"{name}, sheet '{sheet.title}'"
        if isinstance(reading.field, int):
            start, column = 0, reading.field - 1
        else:
            header, column = find_header(_top(sheet), str(reading.field), name)
            start = header.line
        rows = enumerate(zip(sheet.rows, formulas[sheet.title].rows, strict=True), 1)
        has_text = False
        for number, (cells, written) in islice(rows, start, None):
            if any(str(cell.value).strip() for cell in written if cell.value is not None):
                place = f"{name}, row {number}"
                text = _text(cells[column], written[column], place) if column < len(cells) else ""
                has_text |= bool(text)
                yield checked_cell(text, reading, place)
    if not has_text:
        raise InputError(f"{name}: the column '{reading.field}' holds no text.")


def _require_small(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise InputError(
            f"{name}: unpacked, it is larger than the limit of {MAX_BYTES // 10**6} MB; "
            "save the sheet as CSV."
        )


def _check_parts(archive: zipfile.ZipFile, name: str) -> None:
    """openpyxl has no limits of its own, and fills in every row that a sheet skips."""
    parts = archive.infolist()
    _require_small(sum(part.file_size for part in parts), name)
    for part in parts:
        require_bounded(part.file_size, part.compress_size, name)
    for part in (part for part in parts if _PARSED.fullmatch(part.filename)):
        # Shared strings are named too, so that each is dropped from memory once it is read.
        read = elements(partial(archive.open, part), ["row", "si"], name)
        for number, row in enumerate((each for each in read if tag_of(each) == "row"), 1):
            if max(number, float(row.get("r", 0))) > MAX_ROWS or len(row) > MAX_COLUMNS:
                raise InputError(
                    f"{name}: a sheet is past the limit of {MAX_ROWS:,} rows and "
                    f"{MAX_COLUMNS:,} columns."
                )


def _load(content: bytes, data_only: bool) -> Any:
    with warnings.catch_warnings(action="ignore"):  # They are about styles.
        book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=data_only)
    for sheet in book.worksheets:
        sheet.reset_dimensions()  # Some programs declare too few rows.
    return book


def _top(sheet: Any) -> list[Header]:
    rows = enumerate(islice(sheet.values, HEADER_WITHIN), 1)
    return [as_header(number, (str(value or "") for value in row)) for number, row in rows]


def _chosen_sheet(book: Any, reading: Reading, name: str) -> Any:
    sheets = {sheet.title: sheet for sheet in book.worksheets}
    if reading.sheet:
        if reading.sheet not in sheets:
            near = suggest(reading.sheet, sheets)
            raise InputError(f"{name}: it has no sheet '{reading.sheet}'; {near}")
        return sheets[reading.sheet]
    tops = {title: _top(sheet) for title, sheet in sheets.items() if sheet.sheet_state == "visible"}
    titles = [title for title, top in tops.items() if any(any(row.names) for row in top)]
    if isinstance(reading.field, str):
        with_heading = [title for title in titles if has_heading(tops[title], reading.field)]
        titles = with_heading or titles[:1]  # The first one's headings go into the message.
    if len(titles) > 1:
        raise InputError(
            f"{name}: the sheets {', '.join(titles)} each have that column; "
            f"choose one, as in `sheet: {titles[0]}`."
        )
    return sheets[titles[0]] if titles else book.worksheets[0]


def _text(cell: Any, written: Any, place: str) -> str:
    """A spreadsheet turns `1/2` into a date and `50%` into 0.5, and what was typed is then lost."""
    if cell.value is None and written.data_type == "f" and cell.data_type != "str":
        raise InputError(
            f"{place}: this cell is a formula with no saved value; make it a cell of text."
        )
    if cell.value is None or isinstance(cell.value, str):
        return str(unescape(cell.value or ""))
    if type(cell.value) is not int or cell.number_format not in ("General", "@", "0"):
        raise InputError(
            f"{place}: the spreadsheet turned this text into the value {cell.value}; set the "
            "column's type to text, and enter it again."
        )
    return str(cell.value)
