"""A Transformer's decoder, one token at a time."""

import math
from typing import Any

import torch
from torch import Tensor

from noisymt.systems.neural.packed import Grid, Packed
from noisymt.systems.neural.pointer import Pointer
from noisymt.systems.neural.transformer import MemoryAttention, SelfAttention, Stack, recorded


class TransformerSteps:
    """Implements `search.Steps`."""

    def __init__(self, decoder: Any, *memories: Packed) -> None:
        self.decoder = decoder
        self.source_lengths = memories[0].places.real.sum(dim=1)
        positions = decoder.embed_positions.weights[decoder.padding_idx + 1 :]
        self.positions = iter(positions.to(decoder.embed_tokens.weight))
        self.beams = Grid(1)  # A row's beams stand where its tokens would.
        self.to_self: list[_ToThePast] = []
        self.to_memories: list[_ToAMemory] = []
        to_self = recorded(_ToThePast, self.to_self)
        to_memory = recorded(lambda m, memory: _ToAMemory(m, self.beams, memory), self.to_memories)
        self.stack = Stack(decoder, to_self, to_memory, memories)

    def __call__(self, previous: Tensor) -> Tensor:
        self.beams.length = previous.size(1)
        return self.beams.pad(self.stack(previous.flatten(), next(self.positions)))

    def keep_rows(self, rows: Tensor) -> None:
        for attention in self.to_memories:
            attention.keep(rows)

    def keep_beams(self, parents: Tensor) -> None:
        for attention in self.to_self:
            attention.parents = parents


class CopyingSteps(TransformerSteps):
    def __init__(self, decoder: Any, memory: Packed, pointer: Pointer, source: Tensor) -> None:
        super().__init__(decoder, memory)
        self.pointer = pointer
        self.source = [memory.padded(), decoder.embed_tokens(source), ~memory.places.real]

    def __call__(self, previous: Tensor) -> Tensor:
        return self.pointer(super().__call__(previous), *self.source)

    def keep_rows(self, rows: Tensor) -> None:
        super().keep_rows(rows)
        self.source = [part.index_select(0, rows) for part in self.source]


def steps_of(
    decoder: Any, memory: Packed, pointer: Pointer | None, source: Tensor
) -> TransformerSteps:
    if pointer:
        return CopyingSteps(decoder, memory, pointer, source)
    return TransformerSteps(decoder, memory)


class _ToAMemory(MemoryAttention):
    """A row's N beams attend as N queries, so its keys and values are held only once."""

    def __init__(self, module: Any, beams: Grid, memory: Packed) -> None:
        super().__init__(module, beams, memory)
        self.keys, self.values = self.keys.contiguous(), self.values.contiguous()
        # As numbers, or attention would convert it at every step.
        padding = ~memory.places.real[:, None, None]
        self.mask: Tensor = self.keys.new_zeros(padding.shape).masked_fill(padding, -math.inf)

    def keep(self, rows: Tensor) -> None:
        held = self.keys, self.values, self.mask
        self.keys, self.values, self.mask = (part.index_select(0, rows) for part in held)


class _ToThePast(SelfAttention):
    """Each beam is a row of one token."""

    def __init__(self, module: Any) -> None:
        # One product is faster than three, but may round otherwise than fairseq's search.
        super().__init__(module, Grid(1), fused=module.q_proj.weight.dtype == torch.float16)
        self.past = torch.empty(0)  # length × (keys, values) × beams × heads × d/heads
        self.parents = torch.empty(0)

    def with_past(self, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        # Reordered and lengthened in one copy.
        grown = keys.new_empty(self.start + 1, 2, *keys.shape[:2], keys.size(3))
        if self.start:
            torch.index_select(self.past, 2, self.parents, out=grown[:-1])
        torch.stack((keys, values), out=grown[-1].unsqueeze(3))
        self.past, self.start = grown, self.start + 1
        keys, values = grown.permute(1, 2, 3, 0, 4).unbind()
        return keys, values
