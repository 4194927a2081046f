"""Triples of noisy source, clean source and target, as a fairseq task and its dataset."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from fairseq.data import FairseqDataset, data_utils
from fairseq.tasks import register_task
from numpy.typing import NDArray

from noisymt.systems.multitask import TASK
from noisymt.systems.neural.joining import JoiningConfig, JoiningTranslation


class TripleDataset(FairseqDataset):  # type: ignore[misc]
    def __init__(self, noisy: Any, clean: Any, target: Any, padding: int) -> None:
        self.columns = {"noisy": noisy, "clean": clean, "target": target}
        self.padding = padding
        self.sizes = np.max([column.sizes for column in self.columns.values()], axis=0)

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> dict[str, Any]:
        return {"id": index} | {name: column[index] for name, column in self.columns.items()}

    def collater(self, samples: Sequence[dict[str, Any]]) -> dict[str, Any]:
        if not samples:  # One GPU of several may get none.
            return {}
        triple = {
            name: data_utils.collate_tokens([sample[name] for sample in samples], self.padding)
            for name in self.columns
        }
        tokens = sum(len(sample["target"]) for sample in samples)
        ids = np.array([sample["id"] for sample in samples])
        return {"id": ids, "net_input": triple, "nsentences": len(samples), "ntokens": tokens}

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
        source, target = self.cfg.source_lang, self.cfg.target_lang
        prefix = f"{self.cfg.data}/{split}.{source}-{target}"
        columns = [
            data_utils.load_indexed_dataset(f"{prefix}.{side}", self.src_dict)
            for side in (source, "denoised", target)
        ]
        noisy, clean, translated = (
            self.joined(columns, epoch) if self.has_sharded_data(split) else columns
        )
        self.datasets[split] = TripleDataset(noisy, clean, translated, self.src_dict.pad())

    def max_positions(self) -> int:
        return int(self.cfg.max_source_positions)
