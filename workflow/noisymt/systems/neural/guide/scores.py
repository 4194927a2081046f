"""Each next piece's penalty, by the least edit distance from the output to a lattice's path."""

import math
from functools import cache
from typing import Any

import torch
from torch import Tensor

from noisymt.systems.neural.guide.lattice import Lattice
from noisymt.systems.neural.shapes import batch_of

# The loss of a piece that is out of its place, and of one that is nowhere in the lattice.
MISPLACED, UNFORESEEN = 6, 8


class LatticeGuide:
    """A beam is in every state at once, and `behind` says by how much each trails the best."""

    def __init__(
        self, lattices: list[Lattice], dictionary: Any, beam: int, weight: float, device: str
    ) -> None:
        self.weight, self.end = weight, dictionary.eos()
        self.between = max(len(lattice.skipping) for lattice in lattices)
        states = self.between + max(lattice.inner for lattice in lattices)

        def column(values: list[list[Any]], filler: float) -> Tensor:
            """rows × 1 × the longest, for all of a row's beams, in the filler's type."""
            return batch_of(values, filler)[:, None].to(device)

        self.starts = column([lattice.starts for lattice in lattices], 0) % states
        self.ends = column([lattice.ends for lattice in lattices], 0) % states
        index = cache(dictionary.index)
        self.tokens = column([[*map(index, lattice.pieces)] for lattice in lattices], self.end)
        self.losses = column([lattice.losses for lattice in lattices], math.inf)
        # A shorter source gets to the last state between words by skipping nothing.
        skipping = [lattice.skipping for lattice in lattices]
        self.skipping = column([s + s[-1:] * (self.between - len(s)) for s in skipping], 0.0)
        behind = self.losses.new_full((len(lattices), beam, states), math.inf)
        behind[:, :, 0] = 0
        self._arrive(behind)

    def _arrive(self, behind: Tensor) -> None:
        behind -= behind.amin(dim=2, keepdim=True)
        between = behind[:, :, : self.between]
        between.copy_((between - self.skipping).cummin(dim=2).values + self.skipping)
        self.behind = behind

    def _for_beams(self, column: Tensor) -> Tensor:
        return column.expand(-1, self.behind.size(1), -1)

    def _along_arcs(self) -> Tensor:
        return self.behind.gather(2, self._for_beams(self.starts)) + self.losses

    def penalise(self, gains: Tensor) -> None:
        """Most pieces are in no arc, and lose alike. The others lose the least that they can."""
        tokens, losses = self._for_beams(self.tokens), self._along_arcs().clamp_(max=MISPLACED)
        foreseen = gains.gather(2, tokens).sub_(losses.mul_(self.weight))
        ending = gains[:, :, self.end] - self.behind[:, :, self.between - 1] * self.weight
        gains.sub_(UNFORESEEN * self.weight).scatter_reduce_(2, tokens, foreseen, "amax")
        gains[:, :, self.end] = ending

    def advance(self, rows: Tensor, parents: Tensor, tokens: Tensor) -> None:
        if len(rows) < len(self.behind):
            for name in ("starts", "ends", "tokens", "losses", "skipping"):
                setattr(self, name, getattr(self, name)[rows])
        shape = len(rows), self.behind.size(1)
        self.behind = self.behind.flatten(0, 1)[parents].unflatten(0, shape)
        written = tokens.view(*shape, 1)
        others = self.tokens != written
        matched = self._along_arcs().masked_fill_(others, math.inf)
        stayed = self.behind + torch.where(others.all(dim=2, keepdim=True), UNFORESEEN, MISPLACED)
        self._arrive(stayed.scatter_reduce(2, self._for_beams(self.ends), matched, "amin"))
