"""A table, apart from how it is written."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

NONE = "–"


class Bold(str):
    """Text to be shown in bold."""


@dataclass(frozen=True)
class Number:
    """A figure that each format writes in its own way."""

    value: float
    style: str = ".1f"
    margin: float = math.nan  # Half the width of its interval.
    interval: tuple[float, float] = (math.nan, math.nan)
    spread: float = math.nan  # The standard deviation over seeds.
    marks: str = ""
    is_bold: bool = False
    link: str = ""  # The address of the sentences that it counts.
    worst: float = math.nan  # For a rank, the last place that it spans.

    @property
    def figure(self) -> str:
        first = format(self.value, self.style)
        return f"{first}–{self.worst:{self.style}}" if self.worst > self.value else first

    @property
    def detail(self) -> str:
        """All that follows the figure."""
        style, (low, high) = self.style, self.interval
        details = {
            f" ±{self.margin:{style}}": self.margin,
            f" [{low:{style}}, {high:{style}}]": low,
            f" (sd {self.spread:{style}})": self.spread,
        }
        return "".join(text for text, at in details.items() if not math.isnan(at)) + self.marks

    def __str__(self) -> str:
        return self.figure + self.detail


Entry = str | Number


def is_bold(entry: Entry) -> bool:
    return entry.is_bold if isinstance(entry, Number) else isinstance(entry, Bold)


def anchor_of(table: str) -> str:
    return f"table-{table}"


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[Entry]]
    text_columns: int = 1  # The rest hold numbers.
    wraps: bool = False  # Whether the last column holds sentences.
    notes: list[str] = field(default_factory=list)
    name: str = ""  # That of its files, if it has any.
    # By position, a column's group and its short heading, for formats that can join cells.
    grouped: dict[int, tuple[str, str]] = field(default_factory=dict)

    def add_column(
        self, group: str, heading: str, entries: Iterable[Entry], main: bool = False
    ) -> None:
        """A `main` column goes by its heading alone, even where no group is shown."""
        self.grouped[len(self.header)] = group, heading
        self.header.append(f"{heading} ({group})" if group and not main else heading)
        for row, entry in zip(self.rows, entries, strict=True):
            row.append(entry)

    @property
    def is_empty(self) -> bool:
        return not self.rows or len(self.header) == 1

    @property
    def anchor(self) -> str:
        return anchor_of(self.name)

    @property
    def headings(self) -> list[str]:
        return [self.grouped.get(at, ("", whole))[1] for at, whole in enumerate(self.header)]

    @property
    def groups(self) -> list[tuple[str, int, int]]:
        """Each group's label, its first column, counted from 1, and its last."""
        runs = groupby(range(len(self.header)), lambda at: self.grouped.get(at, ("",))[0])
        columns = [(label, list(run)) for label, run in runs]
        return [(label, run[0] + 1, run[-1] + 1) for label, run in columns]
