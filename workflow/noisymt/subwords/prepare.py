"""A corpus as a system trains on it: pairs of pieces, with unknown pieces masked."""

from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from noisymt.corpora import store
from noisymt.errors import InputError
from noisymt.progress import progress
from noisymt.subwords.vocabulary import Subwords
from noisymt.text import create, read_in_step, write_json

SOURCE = "pieces.source"
TARGET = "pieces.target"

Pair = tuple[list[str], list[str]]


def prepare(corpus: Path, vocabulary: Path, max_pieces: int, folder: Path) -> None:
    subwords = Subwords(vocabulary)
    kept = 0
    dropped: Counter[str] = Counter()
    with create(folder / SOURCE) as sources, create(folder / TARGET) as targets:
        for pair in progress(store.read_pairs(corpus), "splitting into pieces"):
            source, target = (subwords.mask(subwords.split(side)) for side in pair)
            if not source or not target:
                dropped["an empty side"] += 1
            elif max(len(source), len(target)) > max_pieces:
                dropped[f"over {max_pieces} pieces"] += 1
            else:
                kept += 1
                sources.write(" ".join(source) + "\n")
                targets.write(" ".join(target) + "\n")
    if not kept:
        raise InputError(
            f"corpora.{corpus.name}: no pair has 1 to {max_pieces} pieces on both sides; "
            "split its lines into sentences, or raise the system's `max_pieces`."
        )
    write_json(folder / store.RECORD, {"kept": kept, "dropped": dropped})


def read_prepared(folder: Path) -> Iterator[Pair]:
    for source, target in read_in_step(folder / SOURCE, folder / TARGET):
        yield source.split(), target.split()
