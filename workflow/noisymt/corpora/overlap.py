"""Which lines of a test are also in a corpus that a system learns from."""

from pathlib import Path

from noisymt.core.lines import write_json
from noisymt.core.progress import progress
from noisymt.corpora import store
from noisymt.corpora.steps import sentences


def write_overlap(test: Path, corpus: Path, overlap: Path) -> None:
    """The test's lines, counted from 0, whose source or reference is in the corpus."""
    lines = [sentences(row) for row in store.read_rows(test)]
    wanted = set().union(*lines)
    in_corpus = set()
    for row in progress(store.read_rows(corpus), "looking for overlap"):
        in_corpus |= sentences(row) & wanted
    write_json(overlap, [at for at, line in enumerate(lines) if not in_corpus.isdisjoint(line)])
