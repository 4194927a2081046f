"""Multiplying by one matrix at every step of a sequence, with a cheap gradient.

Autograd would write a gradient as large as the matrix at each step, and add them up. Here each
step only keeps its two small factors, and one product over all steps gives the sum.
"""

from typing import Any

import torch
from torch import Tensor

Factors = list[tuple[Tensor, Tensor]]


class RepeatedProduct:
    """`x @ matrix`, in the matrix's precision. Both may be batches."""

    def __init__(self, matrix: Tensor) -> None:
        self.factors: Factors = []
        self.matrix = _Matrix.apply(matrix, self.factors)

    def __call__(self, x: Tensor) -> Tensor:
        with torch.autocast(x.device.type, enabled=False):
            return _Step.apply(x.type_as(self.matrix), self.matrix, self.factors)


class _Step(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(saved: Any, x: Tensor, matrix: Tensor, factors: Factors) -> Tensor:
        saved.save_for_backward(x, matrix)
        saved.factors = factors
        return x @ matrix

    @staticmethod
    def backward(saved: Any, gradient: Tensor) -> tuple[Tensor, None, None]:
        x, matrix = saved.saved_tensors
        saved.factors.append((x.detach(), gradient))
        return gradient @ matrix.mT, None, None


class _Matrix(torch.autograd.Function):  # type: ignore[misc]
    """Every step depends on it, so its backward pass comes after all of theirs."""

    @staticmethod
    def forward(saved: Any, matrix: Tensor, factors: Factors) -> Tensor:
        saved.set_materialize_grads(False)
        saved.factors = factors
        return matrix.view_as(matrix)

    @staticmethod
    def backward(saved: Any, _: None) -> tuple[Tensor, None]:
        inputs, gradients = (torch.cat(side, dim=-2) for side in zip(*saved.factors, strict=True))
        saved.factors.clear()
        return inputs.mT @ gradients, None
