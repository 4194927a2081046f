"""A table, apart from how it is written."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import groupby

NONE = "–"


class Bold(str):
    """A cell to be shown in bold."""


@dataclass
class Table:
    title: str
    header: list[str]
    rows: list[list[str]]
    text_columns: int = 1  # The rest hold numbers.
    wraps: bool = False  # Whether the last column holds sentences.
    notes: list[str] = field(default_factory=list)
    # By position, a column's group and its short heading, for formats that can join cells.
    grouped: dict[int, tuple[str, str]] = field(default_factory=dict)

    def add_column(
        self, group: str, heading: str, cells: Iterable[str], main: bool = False
    ) -> None:
        """A `main` column goes by its heading alone, even where no group is shown."""
        self.grouped[len(self.header)] = group, heading
        self.header.append(heading if main else f"{heading} ({group})")
        for row, cell in zip(self.rows, cells, strict=True):
            row.append(cell)

    @property
    def headings(self) -> list[str]:
        return [self.grouped.get(at, ("", whole))[1] for at, whole in enumerate(self.header)]

    @property
    def groups(self) -> list[tuple[str, int, int]]:
        """Each one's label, its first column, counted from 1, and its last."""
        runs = groupby(range(len(self.header)), lambda at: self.grouped.get(at, ("",))[0])
        columns = [(label, list(run)) for label, run in runs]
        return [(label, run[0] + 1, run[-1] + 1) for label, run in columns]
