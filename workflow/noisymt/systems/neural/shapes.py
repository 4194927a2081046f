"""Rows of tokens as the padded batch that a model reads."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def padded(values: NDArray[Any], sizes: NDArray[Any], padding: float, on_the_left: bool) -> Tensor:
    """From rows of these sizes, which lie end to end. `padding` gives the type."""
    real = np.arange(sizes.max()) < sizes[:, None]
    batch = np.full(real.shape, padding, np.float32 if isinstance(padding, float) else np.int64)
    batch[real[:, ::-1] if on_the_left else real] = values
    return torch.from_numpy(batch)


def batch_of(rows: Sequence[Sequence[float]], padding: float, on_the_left: bool = False) -> Tensor:
    values = np.fromiter(chain.from_iterable(rows), type(padding))
    return padded(values, np.array([*map(len, rows)]), padding, on_the_left)


def has_fixed_shapes(batch: Tensor) -> bool:
    """On a GPU, no shape may depend on a batch's values: a CUDA graph could not follow it."""
    return bool(batch.is_cuda)


def previous_tokens(tokens: Tensor, dictionary: Any) -> Tensor:
    """What a decoder reads before each of `tokens`, which are padded on the right."""
    previous = tokens.roll(1, dims=1)
    previous[:, 0] = dictionary.eos()
    return previous.masked_fill_(tokens.eq(dictionary.pad()), dictionary.pad())


def softmax_without(padding: Tensor, scores: Tensor) -> Tensor:
    """The mask is finite, since a row that only fills out a batch is all padding."""
    return scores.masked_fill(padding, torch.finfo(scores.dtype).min).softmax(dim=-1)
