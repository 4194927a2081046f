"""The development lines that a phrase-based system is tuned on, whatever its engine."""

import random
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.corpora import store
from noisymt.subwords import Subwords
from noisymt.systems.phrase_based import PhraseBased


def tuning_lines(
    dev: Path, subwords: Subwords, system: PhraseBased, seed: int
) -> list[tuple[list[str], str]]:
    """Pairs of source pieces and raw reference."""
    source, target = system.sides.columns(store.columns(dev)).values()
    lines = [
        (pieces, row[target])
        for row in store.read_rows(dev)
        if 0 < len(pieces := subwords.split(row[source])) <= system.max_pieces
        and row[target].strip()
    ]
    if not lines:
        raise InputError(
            f"corpora.{dev.name}: no line of 1 to {system.max_pieces} pieces to tune on."
        )
    return random.Random(seed).sample(lines, min(len(lines), system.tuning.lines))
