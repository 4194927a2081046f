"""Measures of corpora."""

from collections import Counter
from pathlib import Path

from noisymt.corpora import store
from noisymt.corpora.steps import sentences
from noisymt.progress import progress
from noisymt.text import read_lines, write_json


def write_statistics(corpus: Path, statistics: Path) -> None:
    """Of the source side. A token here is what lies between spaces."""
    lines = 0
    counts: Counter[str] = Counter()
    for line in progress(read_lines(store.source_file(corpus)), "counting words"):
        lines += 1
        counts.update(line.split())
    tokens = counts.total()
    write_json(
        statistics,
        {
            "sentences": lines,
            "tokens": tokens,
            "mean_length": tokens / lines,
            "type_token_ratio": len(counts) / max(tokens, 1),
        },
    )


def write_overlap(test: Path, corpus: Path, overlap: Path) -> None:
    """The test's lines, counted from 0, whose source or reference is in the corpus."""
    lines = [sentences(row) for row in store.read_rows(test)]
    wanted = set().union(*lines)
    found = set()
    for row in progress(store.read_rows(corpus), "looking for overlap"):
        found |= sentences(row) & wanted
    write_json(overlap, [at for at, line in enumerate(lines) if not found.isdisjoint(line)])
