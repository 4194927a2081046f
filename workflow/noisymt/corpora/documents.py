"""Reading the document, such as a post or an article, that each line of a test comes from."""

from collections.abc import Iterable, Iterator
from itertools import accumulate

from noisymt.core.errors import InputError
from noisymt.corpora.labels import cells_by_line
from noisymt.corpora.readers import FileText, within
from noisymt.corpora.settings import Source
from noisymt.corpora.test_sets import Documents


def checked_documents(lines: Iterable[str], name: str) -> list[str]:
    """Each line's document, without the spaces around it. All lines have one, or none has."""
    documents = [line.strip() for line in lines]
    if any(documents) and not all(documents):
        number = documents.index("") + 1
        raise InputError(
            f"{name}: line {number} has no document, though other lines have; "
            "give it one, with a name of its own if it stands alone."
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
