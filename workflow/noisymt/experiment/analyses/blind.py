"""Keeps the sentences of blind tests out of a report, also where another test holds them."""

from collections.abc import Iterator
from pathlib import Path

import regex

from noisymt.corpora import store
from noisymt.experiment.analyses import ExperimentResults
from noisymt.text.scripts import SPACED, UNSPACED

RUN = 5  # Words in a row, so that a copy is found even if its names or links were changed.
SHORT_RUNS = (3, 4)  # A shorter text may be a blind one without its handle.

_WORD = regex.compile(rf"{UNSPACED}|{SPACED}+")


def withheld(results: ExperimentResults, test: str) -> set[int]:
    """The positions of the test's lines that must not be quoted."""
    runs_by_line = _runs_by_line(results.corpus(test), RUN)
    blind = [results.corpus(name) for name, t in results.study.tests.items() if t.blind]
    if not all(blind):  # After a failure. There is then no telling.
        return set(range(len(runs_by_line)))
    lines = (line for c in blind for run in (*SHORT_RUNS, RUN) for line in _runs_by_line(c, run))
    secret = set().union(*lines)
    return {at for at, runs in enumerate(runs_by_line) if not secret.isdisjoint(runs)}


def _runs_by_line(corpus: Path | None, run: int) -> list[set[tuple[str, ...]]]:
    rows = map(store.texts, store.read_rows(corpus) if corpus else [])
    return [{words for text in row.values() for words in _runs(text, run)} for row in rows]


def _runs(text: str, run: int) -> Iterator[tuple[str, ...]]:
    """Each run of words, or the whole of a shorter text."""
    if words := _WORD.findall(text.casefold()) or text.split():
        yield from (tuple(words[at : at + run]) for at in range(max(1, len(words) - run + 1)))
