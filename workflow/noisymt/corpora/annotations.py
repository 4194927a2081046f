"""Reading what is said of each line of a test: its labels, and the document that it is from."""

import re
from collections.abc import Iterable, Iterator
from itertools import accumulate, groupby

from noisymt.core.errors import InputError
from noisymt.corpora.formats.segments import Role
from noisymt.corpora.readers import FileText, side_by_side, within
from noisymt.corpora.settings import Source
from noisymt.corpora.test_sets import Annotation, Documents, Labels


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


def checked_documents(lines: Iterable[str], name: str) -> list[str]:
    """Each line's document, without the spaces around it. All lines have one, or none has."""
    documents = [line.strip() for line in lines]
    if any(documents) and not all(documents):
        number = documents.index("") + 1
        raise InputError(
            f"{name}: line {number} has no document, though other lines have; "
            "give it one, with a name of its own if it stands alone, or delete a stray line."
        )
    return documents


def read_documents(documents: Documents, sources: dict[str, Source]) -> list[str]:
    file = FileText(documents, sources).name
    names = _one_name_each(cells_by_line(documents, sources, "documents"), file)
    if documents.fill_down:
        names = accumulate(names, lambda above, name: name or above)
    return list(within(iter(checked_documents(names, file)), documents.rows, file))


def _one_name_each(lines: Iterable[list[str]], file: str) -> Iterator[str]:
    for number, cells in enumerate(lines, 1):
        names = sorted({cell.strip() for cell in cells} - {""})
        if len(names) > 1:
            raise InputError(
                f"{file}: the rows of line {number} are in both '{names[0]}' and '{names[1]}'; "
                "the column of `rows_by` must number the lines through all documents."
            )
        yield names[0] if names else ""
