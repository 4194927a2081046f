"""Teacher forcing: the states and the attention with which a model would write a given output."""

from typing import Any

import torch
from torch import Tensor

from noisymt.systems.neural import lstm
from noisymt.systems.neural.packed import Packed
from noisymt.systems.neural.pointer import Pointer
from noisymt.systems.neural.shapes import previous_tokens
from noisymt.systems.neural.transformer import decode, encode


def force(
    decoder: Any, output: Tensor, *memories: Packed, pointer: Pointer | None = None
) -> tuple[Packed, Tensor]:
    """The state that predicts each token, and its attention to the first memory.

    A pointer's attention takes the place of the last layer's.
    """
    top, attention = decode(decoder, previous_tokens(output, decoder.dictionary), *memories)
    if pointer:
        return top, pointer.weights(top.padded(), memories[0].padded(), ~memories[0].places.real)
    return top, attention.weights()


def attention_of(model: Any, source: Tensor, output: Tensor) -> Tensor:
    """Rows × output × source, for a model with one decoder. Both are padded on the right."""
    if hasattr(model.encoder, "lstm"):
        steps, weights = lstm.LstmSteps(model.decoder, lstm.encode(model.encoder, source)), []
        for previous in previous_tokens(output, model.decoder.dictionary).split(1, dim=1):
            steps(previous)
            weights.append(steps.attention)
        return torch.cat(weights, dim=1)
    memory, pointer = encode(model.encoder, source), getattr(model, "pointer", None)
    return force(model.decoder, output, memory, pointer=pointer)[1]
