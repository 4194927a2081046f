"""Training rows joined end to end, since test lines are often far longer than training ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from noisymt.subwords import is_tag
from noisymt.systems.neural import compat  # noqa: F401

# isort: split
from fairseq.data import LanguagePairDataset
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

TASK = "joining_translation"
MOST_PIECES = 70  # In a joined row, on any side.

Positions = NDArray[np.int64]


class JoinedColumn:
    """Row i is the column's rows `order[starts[i]:starts[i + 1]]`, with one tag and one end."""

    def __init__(self, column: Any, order: Positions, starts: Positions, tagged: bool) -> None:
        self.column, self.order, self.tagged = column, order, int(tagged)
        self.starts = np.append(starts, len(order))
        marks = 1 + self.tagged
        self.sizes = np.add.reduceat(column.sizes[order] - marks, starts) + marks

    def __len__(self) -> int:
        return len(self.sizes)

    def __getitem__(self, index: int) -> Tensor:
        rows = [self.column[row] for row in self.order[self.starts[index] : self.starts[index + 1]]]
        texts = (row[self.tagged : -1] for row in rows)
        return torch.cat([rows[0][: self.tagged], *texts, rows[0][-1:]])


def joined(columns: list[Any], chance: float, tagged: bool, seed: list[int]) -> list[JoinedColumn]:
    """Shuffles the rows, and joins each to the one before by `chance`, if their tags are equal."""
    random, source = np.random.default_rng(seed), columns[0]
    tags = np.array([int(source[row][0]) if tagged else 0 for row in range(len(source))])
    order = np.lexsort([random.permutation(len(source)), tags])
    wishes = (random.random(len(order)) < chance) & (np.diff(tags[order], prepend=-1) == 0)
    lengths = np.max([column.sizes[order] for column in columns], axis=0) - 1
    starts, so_far = np.ones(len(order), bool), 0
    for at, (wish, length) in enumerate(zip(wishes.tolist(), lengths.tolist(), strict=True)):
        starts[at] = not wish or so_far + length > MOST_PIECES
        so_far = length if starts[at] else so_far + length
    firsts = np.flatnonzero(starts)
    return [JoinedColumn(c, order, firsts, tagged and c is source) for c in columns]


@dataclass
class JoiningConfig(TranslationConfig):  # type: ignore[misc]
    joined: float = 0.0
    joining_seed: int = 1


@register_task(TASK, dataclass=JoiningConfig)
class JoiningTranslation(TranslationTask):  # type: ignore[misc]
    def has_sharded_data(self, split: str) -> bool:
        """fairseq then loads the rows again for each epoch, which joins other ones."""
        return split == "train" and self.cfg.joined > 0

    def load_dataset(self, split: str, epoch: int = 1, **options: Any) -> None:
        super().load_dataset(split, epoch, **options)
        if self.has_sharded_data(split):
            pairs = self.datasets[split]
            source, target = self.joined([pairs.src, pairs.tgt], epoch)
            self.datasets[split] = LanguagePairDataset(
                source, source.sizes, self.src_dict, target, target.sizes, self.tgt_dict
            )

    def joined(self, columns: list[Any], epoch: int) -> list[JoinedColumn]:
        tagged = is_tag(self.src_dict[int(columns[0][0][0])])
        return joined(columns, self.cfg.joined, tagged, [self.cfg.joining_seed, epoch])
