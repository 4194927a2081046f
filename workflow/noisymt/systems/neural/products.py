"""Linear layers as plain functions. On a GPU, a call to a module takes as long as its product."""

from collections.abc import Callable
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn import functional

Function = Callable[[Tensor], Tensor]


def product(weight: Tensor, bias: Tensor | None = None) -> Function:
    return partial(functional.linear, weight=weight, bias=bias)


def linear(*modules: Any) -> Function:
    """Their outputs side by side."""
    weights, biases = [m.weight for m in modules], [m.bias for m in modules]
    if len(modules) == 1:
        return product(weights[0], biases[0])
    return product(torch.cat(weights), torch.cat(biases))
