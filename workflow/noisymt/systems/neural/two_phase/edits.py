"""A cost on each piece that the denoiser adds, drops or replaces, so that in doubt it copies."""

import math
from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor


class EditCost:
    """Implements `search.Guide`. An output's penalties add up to `cost` times its edit distance.

    Each beam holds its row of Levenshtein's table: its distance from each prefix of the source.
    """

    def __init__(
        self, sources: Tensor, dictionary: Any, beam: int, cost: float, copied: Sequence[int] = ()
    ) -> None:
        """Each source has its end mark, and is padded on the right.

        The tokens `copied` may be written only where the source has them too.
        """
        self.dictionary, self.beam, self.cost = dictionary, beam, cost
        self.sources = sources.repeat_interleave(beam, dim=0)
        self.lengths = torch.arange(sources.size(1), device=sources.device).float()
        self.distances = self.lengths.expand(self.sources.shape)
        self.bans = self.lengths.new_zeros(len(sources), len(dictionary))
        self.bans[:, list(copied)] = math.inf
        self.bans.scatter_(1, sources, 0)

    def penalise(self, gains: Tensor) -> None:
        """How far each token would raise the least distance. The end pays for all that is left."""
        distances = self.distances.masked_fill(self.sources.eq(self.dictionary.pad()), math.inf)
        rises = distances - distances.amin(dim=1, keepdim=True)
        edits = rises.new_ones(len(rises), len(self.dictionary))
        edits.scatter_reduce_(1, self.sources, rises, "amin")
        edits[:, self.dictionary.eos()] = rises[self.sources.eq(self.dictionary.eos())]
        gains -= self.cost * edits.unflatten(0, (-1, self.beam)) + self.bans[:, None]

    def advance(self, rows: Tensor, parents: Tensor, tokens: Tensor) -> None:
        self.bans = self.bans[rows]
        self.sources, before = self.sources[parents], self.distances[parents]
        after = before + 1  # The token is added, or else stands for one of the source's.
        paired = before + self.sources.ne(tokens[:, None])
        after[:, 1:] = torch.minimum(after[:, 1:], paired[:, :-1])
        self.distances = (after - self.lengths).cummin(dim=1).values + self.lengths  # With drops.
