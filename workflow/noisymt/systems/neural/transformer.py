"""A Transformer's forward pass, for training, for the search and for reading attention.

Modules only hold the weights. It knows the layers that an experiment can ask for: of fairseq's
other options, it takes the defaults.
"""

import math
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, TypeVar

import torch
from torch import Tensor
from torch.nn import functional

from noisymt.systems.neural import shapes
from noisymt.systems.neural.packed import Grid, Packed, Places
from noisymt.systems.neural.positions import turned
from noisymt.systems.neural.products import Function, linear

ToMemory = Callable[[Any, Packed], Function]
T = TypeVar("T")


class Attention:
    def __init__(self, module: Any, grid: Grid, mask: Tensor | None) -> None:
        self.heads, self.grid, self.mask = module.num_heads, grid, mask
        self.output = linear(module.out_proj)

    def _in_heads(self, x: Tensor, grid: Grid) -> Tensor:
        """tokens × d, as rows × heads × length × d/heads."""
        return (
            grid.pad(x).view(-1, grid.length, self.heads, x.size(1) // self.heads).transpose(1, 2)
        )

    def _attend(self, queries: Tensor, keys: Tensor, values: Tensor, causal: bool) -> Tensor:
        attended = functional.scaled_dot_product_attention(
            queries, keys, values, self.mask, is_causal=causal
        )
        return self.output(self.grid.pack(attended.transpose(1, 2).flatten(2)))


class SelfAttention(Attention):
    def __init__(
        self, module: Any, grid: Grid, fused: bool, mask: Tensor | None = None, causal: bool = False
    ) -> None:
        super().__init__(module, grid, mask)
        self.causal, self.is_rotary = causal, getattr(module, "is_rotary", False)
        self.inputs = _projections([module.q_proj, module.k_proj, module.v_proj], fused)
        self.start = 0  # The position of the first token that it is given.

    def __call__(self, x: Tensor) -> Tensor:
        queries, keys, values = (self._in_heads(part, self.grid) for part in self.inputs(x))
        if self.is_rotary:
            queries, keys = turned(queries, self.start), turned(keys, self.start)
        return self._attend(queries, *self.with_past(keys, values), self.causal)

    def with_past(self, keys: Tensor, values: Tensor) -> tuple[Tensor, Tensor]:
        """A search adds those of its earlier steps."""
        return keys, values


class MemoryAttention(Attention):
    def __init__(self, module: Any, grid: Grid, memory: Packed) -> None:
        super().__init__(module, grid, memory.places.mask())
        self.query = linear(module.q_proj)
        fused = shapes.has_fixed_shapes(memory.states)
        projected = _projections([module.k_proj, module.v_proj], fused)(memory.states)
        self.keys, self.values = (self._in_heads(part, memory.places) for part in projected)

    def __call__(self, x: Tensor) -> Tensor:
        self.queries = self._in_heads(self.query(x), self.grid)
        return self._attend(self.queries, self.keys, self.values, causal=False)

    def weights(self) -> Tensor:
        """Those of the last call, as the mean of its heads: rows × length × memory."""
        scores = (self.queries / math.sqrt(self.keys.size(3)) @ self.keys.mT).float()
        if self.mask is not None:
            scores = scores.masked_fill(~self.mask, -math.inf)
        return scores.softmax(dim=3).mean(dim=1)


class Stack:
    """The layers of an encoder, or of a decoder with its memories, bound to one batch."""

    def __init__(
        self,
        coder: Any,
        to_self: Callable[[Any], Function],
        to_memory: ToMemory | None = None,
        memories: Sequence[Packed] = (),
    ) -> None:
        """`to_self` and `to_memory` make an attention from its module."""
        self.coder, self.pre_norm = coder, coder.layers[0].normalize_before
        self.dropout = coder.dropout_module if coder.training else _unchanged
        self.last_norm = _norm(coder.layer_norm) if coder.layer_norm else _unchanged
        self.blocks: list[tuple[Function, Function]] = []  # Each after its norm.
        for layer in coder.layers:
            self.blocks.append((_norm(layer.self_attn_layer_norm), to_self(layer.self_attn)))
            if to_memory:
                attention = _to_memories(layer.encoder_attn, to_memory, memories)
                self.blocks.append((_norm(layer.encoder_attn_layer_norm), attention))
            self.blocks.append((_norm(layer.final_layer_norm), _feed_forward(layer)))

    def __call__(self, tokens: Tensor, positions: Tensor) -> Tensor:
        x = self.dropout(self.coder.embed_scale * self.coder.embed_tokens(tokens) + positions)
        for norm, block in self.blocks:
            if self.pre_norm:
                x = x + self.dropout(block(norm(x)))
            else:
                x = norm(x + self.dropout(block(x)))
        return self.last_norm(x)


def encode(encoder: Any, source: Tensor) -> Packed:
    places, fused = Places(source.ne(encoder.padding_idx)), shapes.has_fixed_shapes(source)
    stack = Stack(encoder, partial(SelfAttention, grid=places, fused=fused, mask=places.mask()))
    return _through(stack, source, places)


def decode(decoder: Any, previous: Tensor, *memories: Packed) -> tuple[Packed, MemoryAttention]:
    """The state after each of `previous`, and the last layer's attention to the first memory."""
    places, fused = Places(previous.ne(decoder.padding_idx)), shapes.has_fixed_shapes(previous)
    # Padding on the right is in every real token's future, so a causal mask hides it too.
    to_self = partial(SelfAttention, grid=places, fused=fused, causal=True)
    made: list[MemoryAttention] = []
    to_memory = recorded(lambda module, memory: MemoryAttention(module, places, memory), made)
    top = _through(Stack(decoder, to_self, to_memory, memories), previous, places)
    return top, made[-len(memories)]


def recorded(make: Callable[..., T], made: list[T]) -> Callable[..., T]:
    """Like `make`, and also adds each result to `made`."""

    def make_and_record(*arguments: Any) -> T:
        made.append(make(*arguments))
        return made[-1]

    return make_and_record


def _through(stack: Stack, tokens: Tensor, places: Places) -> Packed:
    positions = stack.coder.embed_positions(tokens)
    return Packed(stack(places.pack(tokens), places.pack(positions)), places)


def _to_memories(module: Any, to_memory: ToMemory, memories: Sequence[Packed]) -> Function:
    """For two memories, the module is a `DualAttention`."""
    if len(memories) == 1:
        return to_memory(module, memories[0])
    attentions = [*map(to_memory, (module.to_encoder, module.to_denoiser), memories)]
    merge = linear(module.merge)
    return lambda x: merge(torch.cat([attend(x) for attend in attentions], dim=1))


def _projections(modules: list[Any], fused: bool) -> Callable[[Tensor], Sequence[Tensor]]:
    """A GPU makes one wide product sooner than several narrow ones."""
    if fused:
        wide = linear(*modules)
        return lambda x: wide(x).chunk(len(modules), dim=1)
    narrow = [*map(linear, modules)]
    return lambda x: [project(x) for project in narrow]


def _feed_forward(layer: Any) -> Function:
    widen, narrow = linear(layer.fc1), linear(layer.fc2)
    return lambda x: narrow(widen(x).relu_())


def _norm(module: Any) -> Function:
    shape, weight, bias, eps = module.normalized_shape, module.weight, module.bias, module.eps
    return lambda x: torch.layer_norm(x, shape, weight, bias, eps)


def _unchanged(x: Tensor) -> Tensor:
    return x
