"""A Transformer's training pass, on the weights of fairseq's modules.

States are tokens × d, and on a processor they leave out padding. Only attention lays them out as a
batch. Like the search, it knows only the layers that an experiment can ask for: of fairseq's other
options, it takes the defaults.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn import functional

from noisymt.systems.neural import batches
from noisymt.systems.neural.positions import RotaryAttention, turned


class Places:
    """Where a batch's real tokens are."""

    def __init__(self, real: Tensor) -> None:
        self.real = real
        self.has_padding = batches.has_fixed_shapes(real) or not real.all()
        skips_padding = self.has_padding and not batches.has_fixed_shapes(real)
        self.positions = real.flatten().nonzero()[:, 0] if skips_padding else None

    def pack(self, batch: Tensor) -> Tensor:
        flat = batch.flatten(0, 1)
        return flat if self.positions is None else flat.index_select(0, self.positions)

    def pad(self, x: Tensor) -> Tensor:
        if self.positions is not None:
            x = x.new_zeros(self.real.numel(), x.shape[1]).index_copy_(0, self.positions, x)
        return x.unflatten(0, self.real.shape)


class Packed(NamedTuple):
    states: Tensor
    places: Places


Attend = Callable[[Any, Packed], Tensor]  # From an attention's weights and its queries.


def encode(encoder: Any, source: Tensor) -> Packed:
    x = _embed(encoder, source)
    for layer in encoder.layers:
        x = _residual(layer, layer.self_attn_layer_norm, partial(_to_self, layer, False), x)
        x = _residual(layer, layer.final_layer_norm, partial(_feed_forward, layer), x)
    return _normalised(encoder.layer_norm, x)


def decode(decoder: Any, previous: Tensor, to_memory: Attend) -> Packed:
    """The state after each of `previous`, which is padded on the right."""
    x = _embed(decoder, previous)
    for layer in decoder.layers:
        for norm, block in (
            (layer.self_attn_layer_norm, partial(_to_self, layer, True)),
            (layer.encoder_attn_layer_norm, partial(to_memory, layer.encoder_attn)),
            (layer.final_layer_norm, partial(_feed_forward, layer)),
        ):
            x = _residual(layer, norm, block, x)
    return _normalised(decoder.layer_norm, x)


def attend(weights: Any, x: Packed, memory: Packed, causal: bool = False) -> Tensor:
    def heads(of: Packed, *projections: Any) -> list[Tensor]:
        padded = map(of.places.pad, _projected(of.states, projections))
        return [batch.unflatten(2, (weights.num_heads, -1)).transpose(1, 2) for batch in padded]

    if memory is x:
        queries, keys, values = heads(x, weights.q_proj, weights.k_proj, weights.v_proj)
    else:
        [queries] = heads(x, weights.q_proj)
        keys, values = heads(memory, weights.k_proj, weights.v_proj)
    if isinstance(weights, RotaryAttention):
        queries, keys = turned(queries), turned(keys)
    # Padding on the right is in every real token's future, so a causal mask hides it too.
    mask = memory.places.real[:, None, None] if memory.places.has_padding and not causal else None
    attended = functional.scaled_dot_product_attention(
        queries, keys, values, mask, is_causal=causal
    )
    return weights.out_proj(x.places.pack(attended.transpose(1, 2).flatten(2)))


def _projected(states: Tensor, projections: Sequence[Any]) -> Iterable[Tensor]:
    """A GPU makes one wide product sooner than several narrow ones."""
    if len(projections) == 1 or not batches.has_fixed_shapes(states):
        return (project(states) for project in projections)
    weight = torch.cat([project.weight for project in projections])
    bias = torch.cat([project.bias for project in projections])
    return list(functional.linear(states, weight, bias).chunk(len(projections), dim=1))


def _embed(coder: Any, tokens: Tensor) -> Packed:
    places = Places(tokens.ne(coder.padding_idx))
    x = coder.embed_scale * coder.embed_tokens(places.pack(tokens))
    return Packed(coder.dropout_module(x + places.pack(coder.embed_positions(tokens))), places)


def _residual(layer: Any, norm: Any, block: Callable[[Packed], Tensor], x: Packed) -> Packed:
    before, after = (norm, None) if layer.normalize_before else (None, norm)
    added = x.states + layer.dropout_module(block(_normalised(before, x)))
    return _normalised(after, Packed(added, x.places))


def _normalised(norm: Any, x: Packed) -> Packed:
    return Packed(norm(x.states), x.places) if norm else x


def _to_self(layer: Any, causal: bool, x: Packed) -> Tensor:
    return attend(layer.self_attn, x, x, causal)


def _feed_forward(layer: Any, x: Packed) -> Tensor:
    return layer.fc2(layer.fc1(x.states).relu_())
