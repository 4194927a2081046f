"""Keeps the sentences of blind tests out of a report, also where another test holds them."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import cast

import regex

from noisymt.corpora import store
from noisymt.evaluation.results import Results
from noisymt.experiment.analyses.jobs import Call
from noisymt.text.scripts import SPACED, UNSPACED

RUN = 5  # Words in a row, so that a copy is found even if its names or links were changed.
SHORT_RUNS = (3, 4)  # A shorter text may be a blind one without its handle.

_WORD = regex.compile(rf"{UNSPACED}|{SPACED}+")


def shared_lines(test: Path | None, blind: Sequence[Path | None]) -> set[int]:
    """The positions of the test's lines that must not be quoted. All are built corpora."""
    runs_by_line = _runs_by_line(test, RUN)
    if not all(blind):  # After a failure. There is then no telling.
        return set(range(len(runs_by_line)))
    lines = (line for c in blind for run in (*SHORT_RUNS, RUN) for line in _runs_by_line(c, run))
    secret = set().union(*lines)
    return {at for at, runs in enumerate(runs_by_line) if not secret.isdisjoint(runs)}


def without_quotes(evaluation: Call, test: Path, blind: list[Path]) -> Results:
    """A flag's detail quotes its line."""
    return cast(Results, evaluation()).without_details(shared_lines(test, blind))


def _runs_by_line(corpus: Path | None, run: int) -> list[set[tuple[str, ...]]]:
    rows = map(store.texts, store.read_rows(corpus) if corpus else [])
    return [{words for text in row.values() for words in _runs(text, run)} for row in rows]


def _runs(text: str, run: int) -> Iterator[tuple[str, ...]]:
    """Each run of words, or the whole of a shorter text."""
    if words := _WORD.findall(text.casefold()) or text.split():
        yield from (tuple(words[at : at + run]) for at in range(max(1, len(words) - run + 1)))
