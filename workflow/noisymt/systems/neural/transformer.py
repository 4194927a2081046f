"""A Transformer's decoder, one token at a time, on the weights of fairseq's modules."""

import math
from collections.abc import Callable
from functools import partial
from typing import Any, NamedTuple

import torch
from torch import Tensor
from torch.nn.functional import linear, scaled_dot_product_attention

from noisymt.systems.neural.positions import RotaryAttention, turned

Function = Callable[[Tensor], Tensor]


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
        self.positions = iter(positions.to(decoder.embed_tokens.weight))
        self.layers = [*map(_Layer, decoder.layers)]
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
        for layer, to_self, to_memories in zip(
            self.layers, self.to_self, self.to_memories, strict=True
        ):
            attend = partial(self._attend, layer.module, to_memories)
            blocks: list[Function] = [to_self, attend, layer.feed_forward]
            for norm, block in zip(layer.norms, blocks, strict=True):
                x = x + block(norm(x)) if layer.pre_norm else norm(x + block(x))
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


def softmax_without(padding: Tensor, scores: Tensor) -> Tensor:
    """The mask is finite, since a row that only fills out a batch is all padding."""
    return scores.masked_fill(padding, torch.finfo(scores.dtype).min).softmax(dim=2)


def _linear(*modules: Any) -> Function:
    """Their outputs side by side. On a GPU, a call to a module takes as long as its product."""
    weights, biases = [m.weight for m in modules], [m.bias for m in modules]
    if len(modules) == 1:
        return partial(linear, weight=weights[0], bias=biases[0])
    return partial(linear, weight=torch.cat(weights), bias=torch.cat(biases))


def _norm(module: Any) -> Function:
    shape, weight, bias, eps = module.normalized_shape, module.weight, module.bias, module.eps
    return lambda x: torch.layer_norm(x, shape, weight, bias, eps)


class _Layer:
    """What a step needs beside the attentions, looked up once."""

    def __init__(self, module: Any) -> None:
        self.module, self.pre_norm = module, module.normalize_before
        norms = module.self_attn_layer_norm, module.encoder_attn_layer_norm, module.final_layer_norm
        self.norms = [*map(_norm, norms)]
        self.widen, self.narrow = _linear(module.fc1), _linear(module.fc2)

    def feed_forward(self, x: Tensor) -> Tensor:
        return self.narrow(self.widen(x).relu_())


class _MemoryAttention:
    """A row's N beams attend as N queries, so its keys and values are held only once."""

    def __init__(self, weights: Any, memory: Memory) -> None:
        self.heads = weights.num_heads
        self.query, self.output = _linear(weights.q_proj), _linear(weights.out_proj)
        states = memory.states.transpose(0, 1)
        self.keys, self.values = (
            self._heads(project(states)).contiguous()
            for project in (weights.k_proj, weights.v_proj)
        )
        padding = memory.padding[:, None, None]
        self.mask = self.keys.new_zeros(padding.shape).masked_fill(padding, -math.inf)

    def __call__(self, x: Tensor) -> Tensor:
        queries = self._heads(self.query(x))
        attended = scaled_dot_product_attention(queries, self.keys, self.values, self.mask)
        return self.output(attended.transpose(1, 2).flatten(2))

    def keep(self, rows: Tensor) -> None:
        held = self.keys, self.values, self.mask
        self.keys, self.values, self.mask = (part.index_select(0, rows) for part in held)

    def _heads(self, x: Tensor) -> Tensor:
        """rows × length × d, as rows × heads × length × d/heads."""
        return x.view(*x.shape[:2], self.heads, -1).transpose(1, 2)


class _SelfAttention:
    def __init__(self, weights: Any) -> None:
        self.shape = weights.num_heads, weights.head_dim
        self.is_rotary = isinstance(weights, RotaryAttention)
        parts = weights.q_proj, weights.k_proj, weights.v_proj
        # One product is faster than three, but may round otherwise than fairseq's search.
        is_half = weights.q_proj.weight.dtype == torch.float16
        self.inputs = [_linear(*parts)] if is_half else [*map(_linear, parts)]
        self.output = _linear(weights.out_proj)
        self.past = torch.empty(0)  # length × (keys, values) × beams × heads × d/heads
        self.parents = torch.empty(0)

    def __call__(self, x: Tensor) -> Tensor:
        length = self.past.size(0)
        if len(self.inputs) == 1:
            query, key, value = self.inputs[0](x).view(-1, 3, *self.shape).unbind(1)
        else:
            query, key, value = (project(x).view(-1, *self.shape) for project in self.inputs)
        if self.is_rotary:
            query, key = (turned(part[:, :, None], length)[:, :, 0] for part in (query, key))
        # Reordered and lengthened in one copy.
        grown = key.new_empty(length + 1, 2, *key.shape)
        if length:
            torch.index_select(self.past, 2, self.parents, out=grown[:-1])
        torch.stack((key, value), out=grown[-1])
        self.past = grown
        keys, values = grown.permute(1, 2, 3, 0, 4).unbind()
        attended = scaled_dot_product_attention(query.unsqueeze(2), keys, values)
        return self.output(attended.reshape(x.shape))
