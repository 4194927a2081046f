"""Keeps the sentences of blind tests out of a report, also where another test holds them."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import cast

from noisymt.corpora import store
from noisymt.evaluation.blind import lines_sharing
from noisymt.evaluation.results import Results
from noisymt.experiment.analyses.jobs import Call


def shared_lines(test: Path | None, blind: Sequence[Path | None]) -> set[int]:
    """The positions of the test's lines that must not be quoted. All are built corpora."""
    rows = _texts(test)
    if not all(blind):  # After a failure. There is then no telling.
        return set(range(len(rows)))
    return lines_sharing(rows, (text for corpus in blind for row in _texts(corpus) for text in row))


def without_quotes(evaluation: Call, test: Path, blind: list[Path]) -> Results:
    """A flag's detail quotes its line."""
    return cast(Results, evaluation()).without_details(shared_lines(test, blind))


def _texts(corpus: Path | None) -> list[Iterable[str]]:
    return [store.texts(row).values() for row in store.read_rows(corpus)] if corpus else []
