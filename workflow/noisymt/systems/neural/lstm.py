"""The LSTM, one token at a time, on weights under fairseq's names. Cells stay in float32.

fairseq's own attention writes a tensor of source × batch × hidden twice at every step.
"""

from typing import Any

import torch
from torch import Tensor
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from noisymt.systems.neural import shapes
from noisymt.systems.neural.precision import as_multiplied
from noisymt.systems.neural.recurrent import RepeatedProduct
from noisymt.systems.neural.shapes import softmax_without

SATURATED = 1e4  # A gate's sigmoid is exactly 1 here, and 0 at minus this.


def encode(encoder: Any, source: Tensor) -> tuple[Tensor, ...]:
    """The states, each layer's last output and cell, and the padding. The longest row is first."""
    if not shapes.has_fixed_shapes(source):
        return _without_padding(encoder, source)
    # torch skips padding by shapes that depend on the rows' lengths. This steps over it.
    padding = source.T.eq(encoder.padding_idx)  # length × rows
    x, finals = encoder.dropout_in_module(encoder.embed_tokens(source.T)), []
    for weights in zip(encoder.lstm.all_weights[::2], encoder.lstm.all_weights[1::2], strict=True):
        x, *final = _in_both_directions(weights, x, padding)
        x = encoder.dropout_out_module(x)
        finals.append(final)
    hidden, cells = map(torch.stack, zip(*finals, strict=True))
    return x, hidden, cells, padding


def _without_padding(encoder: Any, source: Tensor) -> tuple[Tensor, ...]:
    padding, order = source.eq(encoder.padding_idx).sort(dim=1, stable=True)  # To the right.
    x = encoder.dropout_in_module(encoder.embed_tokens(source.gather(1, order))).transpose(0, 1)
    packed, finals = encoder.lstm(pack_padded_sequence(x, (~padding).sum(dim=1)))
    hidden, cells = (torch.cat([final[::2], final[1::2]], dim=2) for final in finals)
    return encoder.dropout_out_module(pad_packed_sequence(packed)[0]), hidden, cells, padding.T


def _in_both_directions(weights: Any, x: Tensor, padding: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """One layer, with its directions as a batch of two. The second reads from the right."""
    from_input, from_hidden, bias, other_bias = map(torch.stack, zip(*weights, strict=True))
    x, padding = torch.stack([x, x.flip(0)]), torch.stack([padding, padding.flip(0)])[..., None]
    given = x.flatten(1, 2) @ from_input.mT + (bias + other_bias)[:, None]
    given = given.unflatten(1, x.shape[1:3])
    # At padding, the first of the four gates admits nothing, and the second keeps the whole cell.
    over_padding = given.new_full((4, from_hidden.size(2)), SATURATED)
    over_padding[0] *= -1
    given = torch.where(padding, over_padding.flatten(), given)

    product = RepeatedProduct(as_multiplied(from_hidden).mT)
    hidden = cell = given.new_zeros(2, x.size(2), from_hidden.size(2))
    outputs = []
    for step in given.unbind(1):
        hidden, cell = _gated(product(hidden), step, cell)
        outputs.append(hidden)
    states = torch.stack(outputs, dim=1)  # directions × length × rows × hidden
    seen = (~padding).cumsum(dim=1)
    is_last_real = ~padding & (seen == seen[:, -1:])
    last = (states * is_last_real).sum(dim=1)
    sides = (states[0], states[1].flip(0)), last.unbind(), cell.unbind()
    states, last, cell = (torch.cat(side, dim=-1) for side in sides)
    return states, last, cell


class LstmSteps:
    """Implements `search.Steps`, and teacher forcing for training."""

    def __init__(self, decoder: Any, encoded: tuple[Tensor, ...]) -> None:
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
        self.layers = [*map(_Cell, decoder.layers)]
        self.hidden, self.cells = [*hidden], [*cells]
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
        self.attention = softmax_without(self.padding, scores)  # rows × N × source
        return self.values(self.attention).view_as(top).type_as(top)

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
        return _gated(self.product(torch.cat([x, hidden], dim=1)), self.bias, cell)


def _gated(product: Tensor, added: Tensor, cell: Tensor) -> tuple[Tensor, Tensor]:
    """The next output and cell, from the two terms of the gates."""
    if not cell.is_cuda:
        admit, keep, new, show = (product + added).chunk(4, dim=-1)
        cell = torch.addcmul(keep.sigmoid() * cell, admit.sigmoid(), new.tanh())
        return show.sigmoid() * cell.tanh(), cell
    # The same, as the one kernel of torch's LSTMCell, which autocast would give half precision.
    terms = (t.float().flatten(end_dim=-2) for t in (product, added.expand_as(product), cell))
    with torch.autocast("cuda", enabled=False):
        output, next_cell, _ = torch.ops.aten._thnn_fused_lstm_cell(*terms)
    return output.view_as(cell), next_cell.view_as(cell)
