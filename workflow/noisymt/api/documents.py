"""Each line's document, as a user gives it."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.corpora.annotations import checked_documents
from noisymt.corpora.arguments import file_text
from noisymt.corpora.readers import FileText
from noisymt.evaluation.audit import within_limits


def given_documents(
    given: str | Path | Iterable[object] | None, files: Sequence[FileText] = ()
) -> tuple[str, list[str]] | None:
    """With what a message calls them. By default, those of the first file that names any."""
    if given is None:
        return next(((file.name, names) for file in files if (names := file.documents())), None)
    if isinstance(given, str | Path):
        name, cells = str(given), iter(file_text(given, "documents"))
    else:  # They may be numbers, and pandas reads a blank cell as NaN.
        name = "the documents"
        cells = ("" if cell is None or cell != cell else str(cell) for cell in given)
    if not any(documents := checked_documents(within_limits(cells, name), name)):
        raise InputError(f"{name}: every line is blank; give each line its document's name.")
    if len(set(documents)) == 1:  # As in an experiment, its lines are then resampled.
        documents = [str(line) for line in range(len(documents))]
    return name, documents
