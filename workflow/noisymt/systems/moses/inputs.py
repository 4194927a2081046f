"""The text that Moses trains and tunes on. Alignment happens here, outside any container."""

import gzip
from collections.abc import Iterable
from contextlib import ExitStack
from itertools import islice
from pathlib import Path

from noisymt.alignment.fast_align import Aligner
from noisymt.core.lines import write_lines
from noisymt.core.progress import progress
from noisymt.corpora.store import shard_bounds
from noisymt.subwords import UNKNOWN, Subwords, read_prepared
from noisymt.systems.moses import MOSES_UNKNOWN
from noisymt.systems.phrase_based import PhraseBased, tuning_lines


def align_shard(data: Path, aligner: Path, shard: int, shards: int, folder: Path) -> None:
    start, end = shard_bounds(data, shard, shards)
    align = Aligner.load(aligner).align
    folder.mkdir(parents=True, exist_ok=True)
    with ExitStack() as stack:
        sources, targets, links = (
            stack.enter_context(gzip.open(folder / f"{name}.gz", "wt", 3, "utf-8"))
            for name in ("source", "target", "links")
        )
        pairs = islice(read_prepared(data), start, end)
        for source, target in progress(pairs, "aligning", end - start):
            print(_spelt(source), file=sources)
            print(_spelt(target), file=targets)
            print(*(f"{i}-{j}" for i, j in align(source, target)), file=links)


def write_tuning_set(
    system: PhraseBased, dev: Path, vocabulary: Path, seed: int, folder: Path
) -> None:
    subwords = Subwords(vocabulary)
    lines = tuning_lines(dev, subwords, system, seed)
    write_lines(folder / "source", (" ".join(pieces) for pieces, _ in lines))
    write_lines(folder / "target", (" ".join(subwords.split(text)) for _, text in lines))


def _spelt(pieces: Iterable[str]) -> str:
    return " ".join(MOSES_UNKNOWN if piece == UNKNOWN else piece for piece in pieces)
