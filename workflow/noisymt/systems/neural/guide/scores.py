"""Each next piece's penalty, by the least edit distance from the output to a lattice's path."""

import math
from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pad_sequence

from noisymt.systems.neural.guide.lattice import Lattice

# The loss of a piece that is out of its place, and of one that is nowhere in the lattice.
MISPLACED, UNFORESEEN = 6, 8


class LatticeGuide:
    """A beam is in every state at once, and `behind` says by how much each trails the best."""

    def __init__(
        self, lattices: list[Lattice], dictionary: Any, beam: int, weight: float, device: str
    ) -> None:
        self.weight, self.end = weight, dictionary.eos()
        arcs = [lattice.arcs for lattice in lattices]
        self.between = max(len(lattice.skipping) for lattice in lattices)
        states = self.between + max(lattice.inner for lattice in lattices)

        def column(values: list[list[Any]], filler: float) -> Tensor:
            """rows × 1 × the longest, for all of a row's beams, in the filler's type."""
            rows = [torch.tensor(filler).new_tensor(row) for row in values]
            return pad_sequence(rows, batch_first=True, padding_value=filler)[:, None].to(device)

        self.starts = column([[arc.start % states for arc in row] for row in arcs], 0)
        self.ends = column([[arc.end % states for arc in row] for row in arcs], 0)
        self.tokens = column([[dictionary.index(a.piece) for a in row] for row in arcs], self.end)
        self.losses = column([[arc.loss for arc in row] for row in arcs], math.inf)
        # A shorter source gets to the last state between words by skipping nothing.
        skipping = [lattice.skipping for lattice in lattices]
        self.skipping = column([s + s[-1:] * (self.between - len(s)) for s in skipping], 0.0)
        self.inserting = self.losses.new_full((len(lattices), 1, len(dictionary)), UNFORESEEN)
        self.inserting.scatter_(2, self.tokens, MISPLACED)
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

    def penalties(self) -> Tensor:
        losses = self._for_beams(self.inserting).scatter_reduce(
            2, self._for_beams(self.tokens), self._along_arcs(), "amin"
        )
        losses[:, :, self.end] = self.behind[:, :, self.between - 1]
        return losses.mul_(self.weight)

    def advance(self, rows: Tensor, parents: Tensor, tokens: Tensor) -> None:
        if len(rows) < len(self.behind):
            for name in ("starts", "ends", "tokens", "losses", "skipping", "inserting"):
                setattr(self, name, getattr(self, name)[rows])
        shape = len(rows), self.behind.size(1)
        self.behind = self.behind.flatten(0, 1)[parents].unflatten(0, shape)
        written = tokens.view(*shape, 1)
        matched = self._along_arcs().masked_fill(self.tokens != written, math.inf)
        stayed = self.behind + self._for_beams(self.inserting).gather(2, written)
        self._arrive(stayed.scatter_reduce(2, self._for_beams(self.ends), matched, "amin"))
