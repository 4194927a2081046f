"""Reading a test's labels, as one line for each of its own."""

import re
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from noisymt.core.lines import in_step, read_lines, write_lines
from noisymt.corpora import store
from noisymt.corpora.download import located
from noisymt.corpora.readers import FileText, side_by_side, within
from noisymt.corpora.settings import Source
from noisymt.corpora.test_sets import Labels


def read_labels(labels: Labels, sources: dict[str, Source]) -> Iterator[str]:
    whole = labels.model_copy(update={"rows": None})  # Those count the test's lines.
    cells = iter(text := FileText(whole, sources))
    if labels.rows_by:
        numbers = FileText(whole.model_copy(update={"field": labels.rows_by}), sources)
        lines = groupby(side_by_side([numbers, text]), lambda row: row[0])
        cells = (",".join(cell for _, cell in rows) for _, rows in lines)
    for cell in within(cells, labels.rows, text.name):
        found = (
            [m[0] for m in re.finditer(labels.pattern, cell)] if labels.pattern else cell.split(",")
        )
        yield ",".join(
            sorted({(labels.names or {}).get(own.strip(), own.strip()) for own in found} - {""})
        )


def import_labels(
    labels: Labels, sources: dict[str, Source], files: list[Path], test: Path, file: Path
) -> None:
    sources = located(sources, files)
    given = FileText(labels, sources).name, read_labels(labels, sources)
    rows = in_step([given, (f"the test '{test.name}'", read_lines(store.source_file(test)))])
    write_lines(file, (line for line, _ in rows))
