"""fast_align in both directions, through Thot's bindings."""

import random
from collections.abc import Iterable
from functools import partial
from multiprocessing import Process
from pathlib import Path
from typing import Any, Self

import numpy as np
from thot.alignment import FastAlignModel

from noisymt.core.errors import InputError
from noisymt.core.progress import meter
from noisymt.corpora.store import count_rows
from noisymt.subwords import Pair, read_prepared

ITERATIONS = 5
FORWARD, BACKWARD = "forward", "backward"
# Pairs of pieces with fewer expected links than this, which are most pairs, are not saved. Their
# probability is under the 1e-9 that Thot gives to a pair that it does not know.
FEWEST_LINKS = 0.05
_ENTRY = np.dtype([("pair", "2u4"), ("log_links", "f4"), ("log_total", "f4")])


class Aligner:
    def __init__(self, forward: Any, backward: Any) -> None:
        self.forward = forward
        self.backward = backward

    @classmethod
    def train(cls, pairs: Iterable[Pair]) -> Self:
        return cls(*_train(pairs, FORWARD, BACKWARD))

    @classmethod
    def load(cls, folder: Path) -> Self:
        forward, backward = FastAlignModel(), FastAlignModel()
        if not (forward.load(str(folder / FORWARD)) and backward.load(str(folder / BACKWARD))):
            raise InputError(f"{folder}: the aligner's files are missing or damaged.")
        return cls(forward, backward)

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


def _train(pairs: Iterable[Pair], *directions: str) -> list[Any]:
    models = {direction: FastAlignModel() for direction in directions}
    for pair in filter(all, pairs):
        for direction, model in models.items():
            model.add_sentence_pair(*(pair if direction == FORWARD else pair[::-1]))
    for direction, model in models.items():
        with meter(f"training fast_align, {direction}", total=ITERATIONS, unit=" passes") as bar:
            model.start_training()
            for _ in range(ITERATIONS):
                model.train()
                bar.update()
            model.end_training()
    return list(models.values())


def save_direction(model: Any, prefix: Path) -> None:
    if not (model.print(str(prefix)) and _is_whole(prefix, model)):
        raise InputError(f"{prefix.parent}: the aligner could not be written; is the disk full?")
    entries = np.fromfile(table := prefix.with_suffix(".fa_lexnd"), _ENTRY)
    table.write_bytes(entries[entries["log_links"] >= np.log(FEWEST_LINKS)].tobytes())
    # Thot saves the training text too. Aligning does not need it, and systems get shared.
    for ending in (".src", ".trg", ".srctrgc"):
        prefix.with_suffix(ending).write_bytes(b"")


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


def train_aligner(data: Path, max_pairs: int, seed: int, processes: int, folder: Path) -> None:
    """With two `processes`, the directions train at once."""
    folder.mkdir(parents=True, exist_ok=True)
    train = partial(_train_on_a_sample, data, max_pairs, seed, folder)
    if processes == 1:
        train(FORWARD)
        return train(BACKWARD)
    other = Process(target=train, args=[BACKWARD], daemon=True)
    other.start()
    train(FORWARD)
    other.join()
    if other.exitcode:
        raise InputError(f"fast_align failed, with exit code {other.exitcode}.")


def _train_on_a_sample(data: Path, max_pairs: int, seed: int, folder: Path, direction: str) -> None:
    """A large corpus is sampled, because fast_align keeps all word pairs in memory."""
    share, generator = max_pairs / count_rows(data), random.Random(seed)
    pairs = (pair for pair in read_prepared(data) if generator.random() < share)
    [model] = _train(pairs, direction)
    save_direction(model, folder / direction)
