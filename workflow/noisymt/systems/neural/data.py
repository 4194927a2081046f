"""Prepared pieces as fairseq wants them: one dictionary, and binary files of indices."""

from array import array
from collections.abc import Iterable
from itertools import repeat
from pathlib import Path
from typing import Any, get_args

import numpy as np
import torch

from noisymt.core.lines import batches, read_lines
from noisymt.core.progress import progress
from noisymt.corpora.store import count_rows
from noisymt.subwords import DICTIONARY, tag_piece
from noisymt.subwords.prepare import side_file
from noisymt.subwords.settings import Side
from noisymt.systems.neural import compat  # noqa: F401

# isort: split
from fairseq import tasks
from fairseq.data import Dictionary
from fairseq.data.indexed_dataset import MMapIndexedDataset, best_fitting_int_dtype

BINARISED = "finished"


def load_dictionary(vocabulary: Path, tags: list[str]) -> Any:
    """Tags come last, so that new ones move none of a parent's pieces."""
    dictionary = Dictionary.load(str(vocabulary / DICTIONARY))
    for tag in tags:
        dictionary.add_symbol(tag_piece(tag))
    return dictionary


def indices(dictionary: Any, pieces: list[str]) -> Any:
    return torch.tensor([*map(dictionary.index, pieces), dictionary.eos()])


def side_files(prepared: Path) -> dict[str, Path]:
    return {side: file for side in get_args(Side) if (file := side_file(prepared, side)).exists()}


def binarise(splits: dict[str, Path], dictionary: Any, folder: Path) -> None:
    """Writes fairseq's binary files only once, so that a resumed job starts training at once."""
    if (done := folder / BINARISED).exists():
        return
    folder.mkdir(parents=True, exist_ok=True)
    for side in ("source", "target"):
        dictionary.save(str(folder / f"dict.{side}.txt"))
    for split, prepared in splits.items():
        for side, file in side_files(prepared).items():
            lines = progress(read_lines(file), "binarising", count_rows(prepared))
            _write_indices(lines, dictionary, folder / f"{split}.source-target.{side}")
    done.touch()


def _write_indices(lines: Iterable[str], dictionary: Any, prefix: Path) -> None:
    """The files that fairseq's builder writes, but many lines at a time."""
    kind = best_fitting_int_dtype(len(dictionary))
    end = dictionary[dictionary.eos()]
    sizes = array("i")
    with Path(f"{prefix}.bin").open("wb") as file:
        for block in batches(lines, 10_000):
            pieces = f" {end} ".join([*block, ""]).split()
            ids = np.fromiter(map(dictionary.indices.get, pieces, repeat(dictionary.unk())), kind)
            file.write(ids.tobytes())
            sizes.extend(np.diff(np.flatnonzero(ids == dictionary.eos()), prepend=-1).tolist())
    with MMapIndexedDataset.Index.writer(f"{prefix}.idx", kind) as index:
        index.write(sizes)


def piece_frequencies(task: Any, side: str) -> Any:
    """How often each piece is on one side of the training data, or of a sample of a large one."""
    size = len(task.target_dictionary)
    pieces = np.memmap(
        f"{task.cfg.data}/train.source-target.{side}.bin", best_fitting_int_dtype(size), "r"
    )
    return torch.from_numpy(np.bincount(pieces[:: 1 + len(pieces) // 10**7], minlength=size))


def batches_in_an_epoch(cfg: Any) -> int:
    task = tasks.setup_task(cfg.task)
    task.load_dataset("train")
    epoch = task.get_batch_iterator(
        task.dataset("train"),
        max_tokens=cfg.dataset.max_tokens,
        required_batch_size_multiple=cfg.dataset.required_batch_size_multiple,
        seed=cfg.common.seed,
    )
    return len(epoch)
