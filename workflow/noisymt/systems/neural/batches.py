"""Rows of pieces as batches, made by whole arrays. fairseq's way, row by row, starves a GPU."""

from collections.abc import Sequence
from itertools import chain
from pathlib import Path
from typing import Any, Self

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from noisymt.systems.neural import compat  # noqa: F401
from noisymt.systems.neural.shapes import padded, previous_tokens

# isort: split
from fairseq.data import LanguagePairDataset
from fairseq.data.indexed_dataset import MMapIndexedDataset

Positions = NDArray[np.int64]


class EncodedRows:
    """One side of a corpus: its rows of pieces, end to end in one array."""

    def __init__(self, pieces: NDArray[Any], sizes: NDArray[Any]) -> None:
        self.pieces, self.sizes = pieces, sizes
        self.starts = np.cumsum(sizes, dtype=np.int64) - sizes

    @classmethod
    def of(cls, rows: Sequence[Sequence[int]]) -> Self:
        return cls(np.array([*chain.from_iterable(rows)]), np.array([*map(len, rows)]))

    @classmethod
    def read(cls, prefix: str) -> Self:
        """From fairseq's binary files."""
        index = MMapIndexedDataset.Index(f"{prefix}.idx")
        return cls(np.memmap(Path(f"{prefix}.bin"), index.dtype, "r"), index.sizes.copy())

    def __len__(self) -> int:
        return len(self.sizes)

    def padded(self, rows: Positions, padding: int, on_the_left: bool = False) -> Tensor:
        sizes = self.sizes[rows]
        return padded(self.slices(self.starts[rows], sizes), sizes, padding, on_the_left)

    def slices(self, starts: Positions, sizes: Positions) -> NDArray[Any]:
        """`sizes[i]` pieces from each `starts[i]`, end to end."""
        shifts = starts - (np.cumsum(sizes) - sizes)
        places: Positions = np.repeat(shifts, sizes) + np.arange(sizes.sum())
        return self.pieces[places]


class PairDataset(LanguagePairDataset):  # type: ignore[misc]
    """Gives the very batches that fairseq's dataset would. An item is only its row's number."""

    def __init__(self, source: EncodedRows, target: EncodedRows, dictionary: Any) -> None:
        super().__init__(source, source.sizes, dictionary, target, target.sizes, dictionary)

    def __getitem__(self, row: int) -> int:
        return row

    def collater(self, samples: Sequence[int]) -> dict[str, Any]:
        if not samples:  # One GPU of several may get none.
            return {}
        padding, rows = self.src_dict.pad(), np.array(samples)
        lengths, order = torch.from_numpy(self.src_sizes[rows]).long().sort(descending=True)
        rows = rows[order.numpy()]
        target = self.tgt.padded(rows, padding)
        return {
            "id": torch.from_numpy(rows),
            "nsentences": len(rows),
            "ntokens": int(self.tgt_sizes[rows].sum()),
            "net_input": {
                "src_tokens": self.src.padded(rows, padding, on_the_left=True),
                "src_lengths": lengths,
                "prev_output_tokens": previous_tokens(target, self.tgt_dict),
            },
            "target": target,
        }
