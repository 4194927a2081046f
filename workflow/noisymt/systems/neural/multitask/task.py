"""Triples of noisy source, clean source and target, as a fairseq task and its dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from fairseq.data import FairseqDataset
from fairseq.tasks import register_task
from numpy.typing import NDArray

from noisymt.systems.multitask import TASK
from noisymt.systems.neural.batches import EncodedRows
from noisymt.systems.neural.joining import JoiningConfig, JoiningTranslation


class TripleDataset(FairseqDataset):  # type: ignore[misc]
    """An item is only its row's number."""

    def __init__(
        self, noisy: EncodedRows, clean: EncodedRows, target: EncodedRows, padding: int
    ) -> None:
        self.columns = {"noisy": noisy, "clean": clean, "target": target}
        self.padding = padding
        self.sizes = np.max([column.sizes for column in self.columns.values()], axis=0)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, row: int) -> int:
        return row

    def collater(self, samples: Sequence[int]) -> dict[str, Any]:
        if not samples:  # One GPU of several may get none.
            return {}
        rows = np.array(samples)
        triple = {name: side.padded(rows, self.padding) for name, side in self.columns.items()}
        tokens = int(self.columns["target"].sizes[rows].sum())
        return {"id": rows, "net_input": triple, "nsentences": len(rows), "ntokens": tokens}

    def size(self, index: int) -> int:
        """The length of a triple's longest side."""
        return int(self.sizes[index])

    num_tokens = size

    def num_tokens_vec(self, indices: NDArray[np.int64]) -> Any:
        return self.sizes[indices]

    def ordered_indices(self) -> NDArray[np.int64]:
        """Like lengths together, to save padding, and otherwise at random."""
        lengths = [self.columns[name].sizes for name in ("target", "clean", "noisy")]
        return np.lexsort([np.random.permutation(len(self)), *lengths, self.sizes])


@register_task(TASK, dataclass=JoiningConfig)
class MultitaskTranslation(JoiningTranslation):
    """Reads a translation task's files, and beside them the clean source as `.denoised`."""

    def load_dataset(self, split: str, epoch: int = 1, **options: Any) -> None:
        names = self.cfg.source_lang, "denoised", self.cfg.target_lang
        noisy, clean, target = self.read(split, epoch, *names)
        self.datasets[split] = TripleDataset(noisy, clean, target, self.src_dict.pad())

    def max_positions(self) -> int:
        return int(self.cfg.max_source_positions)
