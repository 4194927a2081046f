"""A table as TSV, in which a column of figures holds nothing but numbers."""

import math

from noisymt.core import tsv
from noisymt.report.table import NONE, Entry, Number, Table

_PARTS = ("low", "high", "sd", "worst", "note")


def as_tsv(table: Table) -> str:
    """What a cell has beside its figure goes in further columns, after all the table's own."""
    own, further = [], []
    for at, heading in enumerate(table.header):
        entries = [row[at] for row in table.rows]
        lacks_all = at >= table.text_columns and set(entries) == {NONE}
        if not (lacks_all or any(isinstance(entry, Number) for entry in entries)):
            own.append([tsv.escaped(str(cell)) for cell in (heading, *entries)])
            continue
        cells = list(map(_parts, entries))
        own.append([tsv.escaped(heading), *(cell.get("value", "") for cell in cells)])
        further += [
            [tsv.escaped(f"{heading} {part}"), *(cell.get(part, "") for cell in cells)]
            for part in _PARTS
            if any(cell.get(part) for cell in cells)
        ]
    return "".join(f"{tsv.line(row)}\n" for row in zip(*own, *further, strict=True))


def _parts(entry: Entry) -> dict[str, str]:
    if isinstance(entry, str):
        return {} if entry == NONE else {"note": tsv.escaped(entry)}
    value, margin = entry.value, entry.margin
    low, high = entry.interval if math.isnan(margin) else (value - margin, value + margin)
    numbers = {"value": value, "low": low, "high": high, "sd": entry.spread, "worst": entry.worst}
    style = entry.style.replace(",", "")  # A thousands separator would make a number text.
    written = {part: format(n, style) for part, n in numbers.items() if not math.isnan(n)}
    return written | {"note": tsv.escaped(entry.marks.strip())}
