"""How large each corpus is."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

import pandas as pd
from pydantic import Field

from noisymt.core.progress import progress
from noisymt.core.settings import Name, Names
from noisymt.experiment.analyses import Analysis, Call, ExperimentResults, Lines, View, source_of
from noisymt.experiment.analyses.published import Published
from noisymt.report import DATA, Number, Table

# Each measure's heading and style.
_SIZES = {
    "sentences": ("sentences", ",.0f"),
    "tokens": ("tokens", ",.0f"),
    "mean_length": ("mean length", ".1f"),
    "type_token_ratio": ("types / tokens", ".3f"),
}


def corpus_size(name: str, text: Lines) -> pd.DataFrame:
    """A token here is what lies between spaces."""
    lines = 0
    counts: Counter[str] = Counter()
    for line in progress(text, "counting words"):
        lines += 1
        counts.update(line.split())
    tokens = counts.total()
    row = name, lines, tokens, tokens / lines, len(counts) / max(tokens, 1)
    return pd.DataFrame([row], columns=["corpus", *_SIZES])


class ListedCorpora(Analysis):
    """A table with a row for each corpus. Its jobs give a `corpus` column, and its measures."""

    section = DATA

    kind: str
    title: str
    """The table's title."""
    corpora: Annotated[list[Name], Names("corpus")] = Field(min_length=1)
    """The corpora to show."""
    published: Published | None = None
    """Adds a paper's figures."""

    def reads(self, view: View) -> list[Path]:
        return []

    def table_of(
        self,
        results: ExperimentResults,
        measures: dict[str, tuple[str, str]],
        note: str,
        printed: list[str],
    ) -> Table:
        """`printed` are the measures that a paper's figures may stand beside."""
        measured = {row["corpus"]: row for row in results.frames(self).to_dict("records")}
        header = ["corpus", *(heading for heading, _ in measures.values())]
        table = Table(self.title, header, [], notes=[note])
        for name in self.corpora:
            entries = (
                Number(measured[name][key], style) if name in measured else results.missing
                for key, (_, style) in measures.items()
            )
            table.rows.append([results.study.label(name), *entries])
        if self.published:
            columns = {measures[key][0]: [("", c, key) for c in self.corpora] for key in printed}
            self.published.add_to(table, columns)
        return table


class CorpusTable(ListedCorpora):
    kind: Literal["corpora"]
    """How large each corpus is."""

    def jobs(self, view: View) -> dict[str, Call]:
        return {c: partial(corpus_size, c, source_of(view.layout.corpus(c))) for c in self.corpora}

    def table(self, results: ExperimentResults) -> Table:
        note = "Source side. A token is what lies between spaces; case is kept."
        # The paper's type-token ratio is not defined as ours is, so it is not shown.
        return self.table_of(results, _SIZES, note, printed=list(_SIZES)[:-1])
