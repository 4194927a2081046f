"""Keeps the sentences of blind tests out of a report, also where another test holds them."""

import re
from collections.abc import Iterator
from pathlib import Path

from noisymt.corpora.store import read_pairs
from noisymt.report.findings import Findings

RUN = 5  # Words in a row, so that a copy is found even if its names or links were changed.


def withheld(findings: Findings, test: str) -> set[int]:
    """The positions of the test's lines that must not be quoted."""
    experiment = findings.experiment
    own = _pairs(findings.corpus(test))
    folders = [findings.corpus(name) for name, other in experiment.tests.items() if other.blind]
    if not all(folders):  # After a failure. There is then no telling.
        return set(range(len(own)))
    secret = {mark for folder in folders for pair in _pairs(folder) for mark in _marks(*pair)}
    return {at for at, pair in enumerate(own) if not secret.isdisjoint(_marks(*pair))}


def _pairs(corpus: Path | None) -> list[tuple[str, ...]]:
    return list(read_pairs(corpus)) if corpus else []


def _marks(source: str, reference: str) -> Iterator[tuple[str, ...]]:
    words, translated = (re.findall(r"\w+", text.casefold()) for text in (source, reference))
    yield from (tuple(words[at : at + RUN]) for at in range(len(words) - RUN + 1))
    yield from (("", *whole) for whole in (words or source.split(), translated) if whole)
