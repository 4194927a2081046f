"""Reading a test's labels, as one line for each of its lines."""

import re
from collections.abc import Iterator
from itertools import groupby

from noisymt.corpora.formats.segments import Role
from noisymt.corpora.readers import FileText, side_by_side, within
from noisymt.corpora.settings import Source
from noisymt.corpora.test_sets import Annotation, Labels


def cells_by_line(
    annotation: Annotation, sources: dict[str, Source], role: Role = "source"
) -> Iterator[list[str]]:
    """For the whole file. The caller applies `rows`, which counts lines and not a table's rows."""
    whole = annotation.model_copy(update={"rows": None})
    text = FileText(whole, sources, role)
    if not annotation.rows_by:
        return ([cell] for cell in text)
    numbers = FileText(whole.model_copy(update={"field": annotation.rows_by}), sources, role)
    lines = groupby(side_by_side([numbers, text]), lambda row: row[0])
    return ([cell for _, cell in rows] for _, rows in lines)


def read_labels(labels: Labels, sources: dict[str, Source]) -> Iterator[str]:
    lines = map(",".join, cells_by_line(labels, sources))
    other_names = labels.names or {}
    for line in within(lines, labels.rows, FileText(labels, sources).name):
        if labels.pattern:
            written = [match[0].strip() for match in re.finditer(labels.pattern, line)]
        else:
            written = [label.strip() for label in line.split(",")]
        yield ",".join(sorted({other_names.get(label, label) for label in written} - {""}))
