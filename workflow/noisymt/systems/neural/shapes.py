"""Rows of tokens as the padded batch that a model reads."""

from typing import Any

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor


def padded(tokens: NDArray[Any], sizes: NDArray[Any], padding: int, on_the_left: bool) -> Tensor:
    """From rows of these sizes, which lie end to end."""
    real = np.arange(sizes.max()) < sizes[:, None]
    batch = np.full(real.shape, padding, np.int64)
    batch[real[:, ::-1] if on_the_left else real] = tokens
    return torch.from_numpy(batch)


def batch_of(rows: list[list[int]], padding: int, on_the_left: bool = False) -> Tensor:
    tokens = np.array([token for row in rows for token in row])
    return padded(tokens, np.array([*map(len, rows)]), padding, on_the_left)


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
