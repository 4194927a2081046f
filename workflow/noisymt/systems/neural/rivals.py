"""A sample of the vocabulary that stands for all of it in an update's loss."""

from typing import NamedTuple

import torch
from torch import Tensor


class Scored(NamedTuple):
    pieces: Tensor
    gold: Tensor  # As places in `pieces`.
    stands_for: Tensor  # For each piece, 1 over its chance of being among them.


def with_rivals(gold: Tensor, frequencies: Tensor, rivals: int) -> Scored:
    """The pieces of `gold`, and others by priority sampling (Duffield et al. 2007).

    A frequent piece is the likelier to be drawn, since it is the likelier to be mistaken for gold.
    """
    present, places = gold.unique(return_inverse=True)
    weights = (frequencies + 1.0).sqrt()
    priorities = (weights / torch.rand(len(weights))).index_fill(0, present, 0)
    ranked = priorities.sort(descending=True)
    count = min(rivals, len(weights) - len(present))
    drawn, threshold = ranked.indices[:count], ranked.values[count]
    stands_for = torch.cat([torch.ones(len(present)), (threshold / weights[drawn]).clamp(min=1)])
    return Scored(torch.cat([present, drawn]), places, stands_for)
