"""fast_align in both directions, through Thot's bindings."""

import random
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import numpy as np
from thot.alignment import FastAlignModel

from noisymt.corpora.store import count_rows
from noisymt.errors import InputError
from noisymt.progress import meter
from noisymt.subwords import Pair, read_prepared

ITERATIONS = 5
FORWARD, BACKWARD = "forward", "backward"
# A pair of pieces that training expects to link less often than this has a probability under the
# 1e-9 that Thot gives to a pair it does not know. Most pairs that ever share a line are such.
FEWEST_LINKS = 0.05
_ENTRY = np.dtype([("pair", "2u4"), ("log_links", "f4"), ("log_total", "f4")])


class Aligner:
    def __init__(self, forward: Any, backward: Any) -> None:
        self.forward = forward
        self.backward = backward

    @classmethod
    def train(cls, pairs: Iterable[Pair]) -> Self:
        forward, backward = FastAlignModel(), FastAlignModel()
        for source, target in pairs:
            if source and target:
                forward.add_sentence_pair(source, target)
                backward.add_sentence_pair(target, source)
        with meter("training fast_align", total=2 * ITERATIONS, unit=" passes") as bar:
            for model in (forward, backward):
                model.start_training()
                for _ in range(ITERATIONS):
                    model.train()
                    bar.update()
                model.end_training()
        return cls(forward, backward)

    @classmethod
    def load(cls, folder: Path) -> Self:
        forward, backward = FastAlignModel(), FastAlignModel()
        if not (forward.load(str(folder / FORWARD)) and backward.load(str(folder / BACKWARD))):
            raise InputError(f"{folder}: the aligner's files are missing or damaged.")
        return cls(forward, backward)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        for name, model in ((FORWARD, self.forward), (BACKWARD, self.backward)):
            if not (model.print(str(folder / name)) and _is_whole(folder / name, model)):
                raise InputError(f"{folder}: the aligner could not be written; is the disk full?")
            entries = np.fromfile(table := folder / f"{name}.fa_lexnd", _ENTRY)
            table.write_bytes(entries[entries["log_links"] >= np.log(FEWEST_LINKS)].tobytes())
            # Thot saves the training text too. Aligning does not need it, and systems get shared.
            for ending in ("src", "trg", "srctrgc"):
                (folder / f"{name}.{ending}").write_bytes(b"")

    def align(self, source: list[str], target: list[str]) -> list[tuple[int, int]]:
        """Links from both directions, merged by grow-diag-final-and."""
        if not source or not target:
            return []
        _, links = self.forward.get_best_alignment(source, target)
        _, reverse = self.backward.get_best_alignment(target, source)
        reverse.transpose()
        links.grow_diag_final_and(reverse)
        rows, columns = links.to_numpy().nonzero()
        return list(zip(rows.tolist(), columns.tolist(), strict=True))


def _is_whole(prefix: Path, model: Any) -> bool:
    """Thot does not notice a failed write, so read back the last things that it wrote."""
    saved = FastAlignModel()
    last = model.src_vocab_size - 1
    return bool(
        prefix.with_suffix(".params").stat().st_size
        and saved.load(str(prefix))
        and saved.trg_vocab_size == model.trg_vocab_size
        and saved.get_translations(last) == model.get_translations(last)
    )


def train_aligner(data: Path, max_pairs: int, seed: int, folder: Path) -> None:
    """Trains on a sample of a large corpus, because fast_align keeps all word pairs in memory."""
    share = max_pairs / count_rows(data)
    generator = random.Random(seed)
    Aligner.train(pair for pair in read_prepared(data) if generator.random() < share).save(folder)
