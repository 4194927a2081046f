"""Figures printed in papers, to show beside ours. They are never mixed with ours."""

from collections.abc import Iterator
from functools import cache
from typing import Annotated

import pandas as pd
from pydantic import Field

from noisymt.core.paths import RESOURCES
from noisymt.core.settings import Mention, Names, Settings
from noisymt.report import NONE, Entry, Number, Table

CITATIONS = {"rosales2019": "Rosales Núñez et al. 2019", "zhou2019": "Zhou et al. 2019"}


@cache
def published_figures() -> pd.DataFrame:
    """Each value is text, which keeps the digits that the paper printed."""
    return pd.read_csv(RESOURCES / "published.tsv", sep="\t", dtype=str, na_filter=False)


class Published(Settings):
    """A paper's table, to show beside ours."""

    paper: str
    """The paper, by its name in resources/published.tsv."""
    table: str
    """The table's number in the paper."""
    names: Annotated[dict[str, str], Names("system or corpus")] = Field(default={})
    """Our name for a system or a corpus, with the paper's, where they differ."""
    others: list[str] = Field(default=[])
    """The paper's systems to show, though we have none like them."""
    comparable: bool = False
    """With `false`, the paper's columns are headed "not comparable"."""

    def mentions(self, key: str = "") -> Iterator[Mention]:
        yield key, "published table", f"{self.paper} table {self.table}"
        yield from super().mentions(key)
        yield from ((key, "published name", name) for name in [*self.names.values(), *self.others])

    def add_to(self, table: Table, columns: dict[str, list[tuple[str, str, str]]]) -> None:
        """Adds columns of their own. Each row is given as our system, corpus and metric."""
        keys = ["paper", "table", "system", "corpus", "metric"]
        figures = published_figures().set_index(keys)["value"]

        def entry(system: str, corpus: str, metric: str) -> Entry:
            theirs = self.names.get(system, system), self.names.get(corpus, corpus)
            if not (printed := figures.get((self.paper, self.table, *theirs, metric))):
                return NONE
            return Number(float(printed), f",.{len(printed.partition('.')[2])}f")

        for heading, rows in columns.items():
            group = "paper" if self.comparable else "paper, not comparable"
            table.add_column(group, heading, [entry(*row) for row in rows])

        note = f"Paper columns are from Table {self.table} of {CITATIONS[self.paper]}."
        if self.names:
            pairs = ", ".join(f"{theirs} beside {ours}" for ours, theirs in self.names.items())
            note += f" They show its {pairs}."
        if not self.comparable:
            note += (
                " They come from other data, at another scale, and are not comparable with ours."
            )
        table.notes.append(note)
