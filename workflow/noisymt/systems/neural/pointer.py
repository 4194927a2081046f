"""A Transformer's way to copy: a last attention, over the source's own embeddings.

The output layer is the same embeddings, so adding one to a state raises that piece's score. A
gate says how much to copy, and a learnt map of the embedding translates word for word, as in
Nguyen and Chiang (2018).
"""

import math

from torch import Tensor, nn

from noisymt.systems.neural.packed import Packed
from noisymt.systems.neural.products import linear
from noisymt.systems.neural.shapes import softmax_without


class Pointer(nn.Module):  # type: ignore[misc]
    def __init__(self, d: int) -> None:
        super().__init__()
        self.query, self.lexicon = nn.Linear(d, d), nn.Linear(d, d, bias=False)
        self.gate = nn.Linear(d, 1)

    def weights(self, states: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        """rows × outputs × source, from rows × outputs × d and rows × source × d."""
        scores = linear(self.query)(states) @ memory.mT / math.sqrt(states.size(2))
        return softmax_without(padding[:, None], scores)

    def forward(self, states: Tensor, memory: Tensor, embedded: Tensor, padding: Tensor) -> Tensor:
        pointed = self.weights(states, memory, padding) @ embedded
        pointed = nn.functional.rms_norm(pointed, pointed.shape[2:], eps=1e-5)
        return states + self.gate(states).sigmoid() * pointed + linear(self.lexicon)(pointed)

    def with_copies(self, top: Packed, memory: Packed, embedded: Tensor) -> Tensor:
        """The training pass's last states, as tokens × d."""
        return top.places.pack(self(top.padded(), memory.padded(), embedded, ~memory.places.real))
