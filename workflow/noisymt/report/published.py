"""A paper's figures beside ours."""

from noisymt.experiment import published
from noisymt.experiment.tables import Published
from noisymt.report.table import NONE, Table

Key = tuple[str, str, str]  # Our names for a system, a corpus and a metric.


def add_published(table: Table, source: Published, columns: dict[str, list[Key]]) -> None:
    """In columns of their own, so that a paper's figure never stands in a cell of ours."""
    figures = {
        (figure.system, figure.corpus, figure.metric): figure.value
        for figure in published.figures()
        if (figure.paper, figure.table) == (source.paper, source.table)
    }

    def cell(system: str, corpus: str, metric: str) -> str:
        key = source.names.get(system, system), source.names.get(corpus, corpus), metric
        figure = figures.get(key, NONE)
        return f"{int(figure):,}" if figure.isdigit() else figure

    for heading, keys in columns.items():
        group = "paper" if source.comparable else "paper, not comparable"
        table.add_column(group, heading, [cell(*key) for key in keys])

    note = f"Paper columns are from Table {source.table} of {published.CITATIONS[source.paper]}."
    if source.names:
        pairs = ", ".join(f"{theirs} beside {ours}" for ours, theirs in source.names.items())
        note += f" They show its {pairs}."
    if not source.comparable:
        note += " They come from other data, at another scale, and are not comparable with ours."
    table.notes.append(note)
