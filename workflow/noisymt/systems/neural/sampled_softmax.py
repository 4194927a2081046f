"""Sampled softmax: a sample of the vocabulary stands for all of it in an update's loss."""

from typing import NamedTuple

import torch
from torch import Tensor


class VocabularySample(NamedTuple):
    pieces: Tensor
    gold: Tensor  # As places in `pieces`.
    stands_for: Tensor  # For each piece, 1 over its chance of being among them.


def sample_vocabulary(gold: Tensor, frequencies: Tensor, negatives: int) -> VocabularySample:
    """The pieces of `gold`, and `negatives` others by priority sampling (Duffield et al. 2007).

    A frequent piece is the likelier to be drawn, since it is the likelier to be mistaken for gold.
    """
    present, places = gold.unique(return_inverse=True)
    weights = (frequencies + 1.0).sqrt()
    priorities = (weights / torch.rand(len(weights))).index_fill(0, present, 0)
    ranked = priorities.sort(descending=True)
    count = min(negatives, len(weights) - len(present))
    drawn, threshold = ranked.indices[:count], ranked.values[count]
    stands_for = torch.cat([torch.ones(len(present)), (threshold / weights[drawn]).clamp(min=1)])
    return VocabularySample(torch.cat([present, drawn]), places, stands_for)
