"""The LSTM's decoder, one token at a time, on the weights of fairseq's modules.

fairseq's own attention writes a tensor of source × batch × hidden twice at every step.
"""

import math
from typing import Any

import torch
from torch import Tensor

from noisymt.systems.neural.precision import as_multiplied
from noisymt.systems.neural.recurrent import RepeatedProduct


class LstmSteps:
    """Implements `search.Steps`, and teacher forcing for training."""

    def __init__(self, decoder: Any, encoded: tuple[Tensor, ...], beam: int = 1) -> None:
        self.decoder = decoder
        states, hidden, cells, padding = encoded
        self.source_lengths = (~padding).sum(dim=0)
        values = states.transpose(0, 1).contiguous()  # rows × source × hidden
        # (W h)·s is h·(Wᵀ s), which takes one product for all steps and beams.
        keys = torch.nn.functional.linear(values, decoder.attention.input_proj.weight.T)
        # In float32, since matrices this small are slower in bfloat16.
        self.keys, self.values = RepeatedProduct(keys.float().mT), RepeatedProduct(values.float())
        self.padding = padding.T[:, None]
        self.output = RepeatedProduct(as_multiplied(decoder.attention.output_proj.weight).T)
        # A GPU has one fused kernel for torch's cell.
        self.layers = decoder.layers if values.is_cuda else [*map(_Cell, decoder.layers)]
        self.hidden, self.cells = ([*s.repeat_interleave(beam, dim=1)] for s in (hidden, cells))
        self.fed = torch.zeros_like(self.hidden[0])

    def __call__(self, previous: Tensor) -> Tensor:
        top = self._advance(self.decoder.embed_tokens(previous.flatten()))
        return self._narrow(top).unflatten(0, previous.shape)

    def force(self, previous: Tensor) -> Tensor:
        """From rows × length to rows × length × d."""
        embedded = self.decoder.dropout_in_module(self.decoder.embed_tokens(previous.T))
        return self._narrow(torch.stack([self._advance(step) for step in embedded], dim=1))

    def _advance(self, embedded: Tensor) -> Tensor:
        dropout = self.decoder.dropout_out_module
        x = torch.cat([embedded, self.fed], dim=1)
        for at, layer in enumerate(self.layers):
            self.hidden[at], self.cells[at] = layer(x, (self.hidden[at], self.cells[at]))
            if at + 1 < len(self.hidden):
                x = dropout(self.hidden[at])
        top = self.hidden[-1]
        both = torch.cat([self._attend(top), top], dim=1)
        self.fed = dropout(self.output(both).tanh())
        return self.fed

    def _attend(self, top: Tensor) -> Tensor:
        scores = self.keys(top.unflatten(0, (len(self.padding), -1)))
        weights = scores.masked_fill(self.padding, -math.inf).softmax(dim=2)
        return self.values(weights).view_as(top).type_as(top)

    def _narrow(self, top: Tensor) -> Tensor:
        """Projects the top layer's state to the width of the embeddings."""
        if not hasattr(self.decoder, "additional_fc"):
            return top
        return self.decoder.dropout_out_module(self.decoder.additional_fc(top))

    def keep_rows(self, rows: Tensor) -> None:
        self.padding = self.padding[rows]
        self.keys = RepeatedProduct(self.keys.matrix.mT.index_select(0, rows).mT)
        self.values = RepeatedProduct(self.values.matrix.index_select(0, rows))

    def keep_beams(self, parents: Tensor) -> None:
        self.hidden = [layer.index_select(0, parents) for layer in self.hidden]
        self.cells = [layer.index_select(0, parents) for layer in self.cells]
        self.fed = self.fed.index_select(0, parents)


class _Cell:
    """As torch's LSTMCell, with a cheaper gradient."""

    def __init__(self, cell: Any) -> None:
        weights = torch.cat([cell.weight_ih, cell.weight_hh], dim=1)
        self.product = RepeatedProduct(as_multiplied(weights).T)
        self.bias = cell.bias_ih + cell.bias_hh

    def __call__(self, x: Tensor, state: tuple[Tensor, Tensor]) -> tuple[Tensor, Tensor]:
        hidden, cell = state
        gates = self.product(torch.cat([x, hidden], dim=1)) + self.bias
        admit, keep, new, show = gates.chunk(4, dim=1)
        cell = torch.addcmul(keep.sigmoid() * cell, admit.sigmoid(), new.tanh())
        return show.sigmoid() * cell.tanh(), cell
