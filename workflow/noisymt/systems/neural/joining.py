"""Training rows joined end to end, since test lines are often far longer than training ones."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from noisymt.subwords import is_tag
from noisymt.systems.neural.batches import EncodedRows, PairDataset, Positions

# isort: split
from fairseq.tasks import register_task
from fairseq.tasks.translation import TranslationConfig, TranslationTask

TASK = "joining_translation"
MOST_PIECES = 70  # In a joined row, on any side.
ROWS_AT_ONCE = 100_000


def joined(
    sides: list[EncodedRows], chance: float, tagged: bool, seed: list[int]
) -> list[EncodedRows]:
    """Shuffles the rows, and joins each to the one before by `chance`, if their tags are equal."""
    random, source = np.random.default_rng(seed), sides[0]
    tags = source.pieces[source.starts].astype(int) if tagged else np.zeros(len(source), int)
    order = np.lexsort([random.permutation(len(source)), tags])
    wishes = (random.random(len(order)) < chance) & (np.diff(tags[order], prepend=-1) == 0)
    lengths = np.max([side.sizes[order] for side in sides], axis=0) - 1
    is_first, so_far = np.ones(len(order), bool), 0
    for at, (wish, length) in enumerate(zip(wishes.tolist(), lengths.tolist(), strict=True)):
        is_first[at] = not wish or so_far + length > MOST_PIECES
        so_far = length if is_first[at] else so_far + length
    return [_join(side, order, is_first, tagged and side is source) for side in sides]


def _join(
    side: EncodedRows, order: Positions, is_first: NDArray[np.bool_], tagged: bool
) -> EncodedRows:
    """A joined row keeps only its first tag and its last end mark."""
    loses_tag, loses_end = ~is_first & tagged, ~np.roll(is_first, -1)
    starts = side.starts[order] + loses_tag
    sizes = side.sizes[order].astype(np.int64) - loses_tag - loses_end
    blocks = (slice(at, at + ROWS_AT_ONCE) for at in range(0, len(order), ROWS_AT_ONCE))
    pieces = np.concatenate([side.slices(starts[block], sizes[block]) for block in blocks])
    return EncodedRows(pieces, np.add.reduceat(sizes, np.flatnonzero(is_first)))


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
        source, target = self.read(split, epoch, self.cfg.source_lang, self.cfg.target_lang)
        self.datasets[split] = PairDataset(source, target, self.src_dict)

    def read(self, split: str, epoch: int, *names: str) -> list[EncodedRows]:
        """The sides of these names. The first is the source."""
        prefix = f"{self.cfg.data}/{split}.{self.cfg.source_lang}-{self.cfg.target_lang}"
        sides = [EncodedRows.read(f"{prefix}.{name}") for name in names]
        if not self.has_sharded_data(split):
            return sides
        tagged = is_tag(self.src_dict[int(sides[0].pieces[0])])
        return joined(sides, self.cfg.joined, tagged, [self.cfg.joining_seed, epoch])
