"""How a table is laid out in LaTeX, where a float cannot be wider or taller than its page."""

import textwrap
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate
from typing import NamedTuple

from noisymt.report.table import Table

# In characters and lines of an ACL page. A table shrinks to fit, and is parted before it is tiny.
ACROSS, MOST_ACROSS, DOWN = 100, 170, 44
SENTENCE_ACROSS, NOTE_ACROSS = 45, 85
FEWEST_ROWS, NARROWEST_HEADING = 4, 8
LONGEST_CAPTION = 1500  # LaTeX measures a caption as one line, and fails on a very long one.


class Float(NamedTuple):
    table: Table
    headings: list[list[str]]  # The lines of each.
    caption: list[str]
    small_notes: list[str]  # Under the caption, if they would make it too long.


def floats(table: Table) -> Iterator[Float]:
    """The first has the notes."""
    title = table.title + ("" if table.title[-1:] in ".?!" else ".")
    fits = sum(map(len, table.notes)) <= LONGEST_CAPTION
    caption, small_notes = ([title, *table.notes], []) if fits else ([title], table.notes)
    for part in (part for narrow in _narrow(table) for part in _short(narrow)):
        yield Float(part, _headings(part), caption, small_notes)
        caption, small_notes = [title, "Continued."], []


def _cell_widths(table: Table) -> list[int]:
    columns = range(len(table.header))
    return [max((len(str(row[at])) for row in table.rows), default=0) for at in columns]


def _headings(table: Table) -> list[list[str]]:
    """In a table that would shrink, a heading is broken to the width of its column."""
    pairs = list(zip(table.headings, _cell_widths(table), strict=True))
    if sum(max(len(heading), width) + 1 for heading, width in pairs) <= ACROSS:
        return [[heading] for heading in table.headings]
    return [
        textwrap.wrap(heading, max(width, NARROWEST_HEADING), break_long_words=False) or [""]
        for heading, width in pairs
    ]


def _widths(table: Table) -> list[int]:
    pairs = zip(_cell_widths(table), _headings(table), strict=True)
    return [max(width, *map(len, heading)) + 1 for width, heading in pairs]


def _narrow(table: Table) -> Iterator[Table]:
    """Parts of about one width, each of which repeats the columns of text."""
    widths, first = _widths(table), table.text_columns
    if table.wraps or sum(widths) <= MOST_ACROSS or not widths[first:]:
        yield table
        return
    room = max(MOST_ACROSS - sum(widths[:first]), ACROSS)
    share = sum(widths[first:]) // (sum(widths[first:]) // room + 1) + 1
    parts: dict[int, list[int]] = {}
    for at, end in enumerate(accumulate(widths[first:]), first):
        parts.setdefault(end // share, [*range(first)]).append(at)
    for columns in parts.values():
        yield replace(
            table,
            header=[table.header[at] for at in columns],
            rows=[[row[at] for at in columns] for row in table.rows],
            grouped={n: table.grouped[at] for n, at in enumerate(columns) if at in table.grouped},
        )


def _short(table: Table) -> Iterator[Table]:
    room: float = max(DOWN - sum(map(len, table.notes)) // NOTE_ACROSS, FEWEST_ROWS)
    start, shrunk = 0, min(1, ACROSS / sum(_widths(table)))
    for at, row in enumerate(table.rows):
        lines = 1 + len(str(row[-1])) // SENTENCE_ACROSS if table.wraps else shrunk
        if lines > room and at > start:
            yield replace(table, rows=table.rows[start:at])
            start, room = at, DOWN
        room -= lines
    yield replace(table, rows=table.rows[start:])
