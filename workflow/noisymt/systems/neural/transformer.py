"""A Transformer's decoder, one token at a time, on the weights of fairseq's modules."""

import math
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from noisymt.systems.neural.positions import RotaryAttention, turned


class Memory(NamedTuple):
    """What a decoder attends to."""

    states: Tensor  # length × batch × d
    padding: Tensor  # batch × length

    def select(self, rows: Tensor) -> "Memory":
        return Memory(self.states[:, rows], self.padding[rows])


def encode(encoder: Any, source: Tensor) -> Memory:
    encoded = encoder(source)
    return Memory(encoded["encoder_out"][0], encoded["encoder_padding_mask"][0])


class TransformerSteps:
    """Implements `search.Steps`."""

    def __init__(self, decoder: Any, *memories: Memory) -> None:
        self.decoder = decoder
        self.source_lengths = (~memories[0].padding).sum(dim=1)
        positions = decoder.embed_positions.weights[decoder.padding_idx + 1 :]
        self.positions = iter(positions.to(memories[0].states.device))
        self.to_self = [_SelfAttention(layer.self_attn) for layer in decoder.layers]
        self.to_memories = [
            list(map(_MemoryAttention, self.attentions(layer), memories))
            for layer in decoder.layers
        ]

    def attentions(self, layer: Any) -> list[Any]:
        """One for each memory."""
        return [layer.encoder_attn]

    def merge(self, layer: Any, attended: list[Tensor]) -> Tensor:
        return attended[0]

    def __call__(self, previous: Tensor) -> Tensor:
        decoder = self.decoder
        x = decoder.embed_scale * decoder.embed_tokens(previous) + next(self.positions)
        for at, layer in enumerate(decoder.layers):
            for norm, block in (
                (layer.self_attn_layer_norm, self.to_self[at]),
                (layer.encoder_attn_layer_norm, partial(self._attend, layer, self.to_memories[at])),
                (layer.final_layer_norm, partial(feed_forward, layer)),
            ):
                x = x + block(norm(x)) if layer.normalize_before else norm(x + block(x))
        return decoder.layer_norm(x) if decoder.layer_norm else x

    def _attend(self, layer: Any, attentions: list["_MemoryAttention"], x: Tensor) -> Tensor:
        return self.merge(layer, [attend(x) for attend in attentions])

    def keep_rows(self, rows: Tensor) -> None:
        for attentions in self.to_memories:
            for attention in attentions:
                attention.keep(rows)

    def keep_beams(self, parents: Tensor) -> None:
        for attention in self.to_self:
            attention.parents = parents


def feed_forward(layer: Any, x: Tensor) -> Tensor:
    return layer.fc2(layer.fc1(x).relu_())


def softmax_without(padding: Tensor, scores: Tensor) -> Tensor:
    """The mask is finite, since a row that only fills out a batch is all padding."""
    return scores.masked_fill(padding, torch.finfo(scores.dtype).min).softmax(dim=2)


class _MemoryAttention:
    """A row's N beams attend as N queries, so its keys and values are held only once."""

    def __init__(self, weights: Any, memory: Memory) -> None:
        self.weights = weights
        states = memory.states.transpose(0, 1)
        self.keys, self.values = (
            self._heads(project(states)).contiguous()
            for project in (weights.k_proj, weights.v_proj)
        )
        padding = memory.padding[:, None, None]
        self.mask = self.keys.new_zeros(padding.shape).masked_fill(padding, -math.inf)

    def __call__(self, x: Tensor) -> Tensor:
        queries = self._heads(self.weights.q_proj(x))
        attended = scaled_dot_product_attention(queries, self.keys, self.values, self.mask)
        return self.weights.out_proj(attended.transpose(1, 2).flatten(2))

    def keep(self, rows: Tensor) -> None:
        held = self.keys, self.values, self.mask
        self.keys, self.values, self.mask = (part.index_select(0, rows) for part in held)

    def _heads(self, x: Tensor) -> Tensor:
        """rows × length × d, as rows × heads × length × d/heads."""
        return x.unflatten(2, (self.weights.num_heads, -1)).transpose(1, 2)


class _SelfAttention:
    def __init__(self, weights: Any) -> None:
        self.weights = weights
        self.past = torch.empty(0)  # length × (keys, values) × beams × heads × d/heads
        self.parents = torch.empty(0)

    def __call__(self, x: Tensor) -> Tensor:
        weights = self.weights
        query, key, value = (
            project(x).view(-1, weights.num_heads, weights.head_dim)
            for project in (weights.q_proj, weights.k_proj, weights.v_proj)
        )
        if isinstance(weights, RotaryAttention):
            query, key = (
                turned(part[:, :, None], len(self.past))[:, :, 0] for part in (query, key)
            )
        # Reordered and lengthened in one copy.
        grown = key.new_empty(len(self.past) + 1, 2, *key.shape)
        if len(self.past):
            torch.index_select(self.past, 2, self.parents, out=grown[:-1])
        grown[-1, 0], grown[-1, 1] = key, value
        self.past = grown
        attended = scaled_dot_product_attention(query[:, :, None], *grown.permute(1, 2, 3, 0, 4))
        return weights.out_proj(attended.reshape(x.shape))
