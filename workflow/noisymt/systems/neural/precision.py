"""Mixed precision: matrix products in bfloat16, weights and their updates in float32.

The optimiser and its checkpoints are the same in both precisions, so a run can resume in either.
"""

from typing import Any
from unittest.mock import patch

import torch
from torch import Tensor
from torch.nn import functional
from torch.nn.attention import SDPBackend, sdpa_kernel

# oneDNN compiles a kernel for each shape that it meets, so row counts are rounded up to few.
ROW_MULTIPLE = 64
# On rows as short as a sentence, a GPU's flash attention takes twice as long as the first of these.
SHORT_ROW_ATTENTION = [SDPBackend.EFFICIENT_ATTENTION, SDPBackend.MATH]

_linear, _attend = functional.linear, functional.scaled_dot_product_attention


def has_bfloat16(device: str) -> bool:
    """Other CPUs, and GPUs before Ampere, imitate it more slowly than they do float32."""
    if device == "cpu":
        return bool(torch.cpu._is_avx512_bf16_supported())
    return bool(torch.cuda.get_device_capability(device) >= (8, 0))


def as_multiplied(weights: Tensor) -> Tensor:
    """Casts weights to the precision that autocast, if it is on, gives matrix products."""
    device = weights.device.type
    return (
        weights.to(torch.get_autocast_dtype(device))
        if torch.is_autocast_enabled(device)
        else weights
    )


def train_in_bfloat16(criterion: Any, device_type: str = "cpu") -> None:
    """The backward pass follows the forward pass's precision. Validation stays in float32."""
    exact = criterion.forward
    kernels = patch.multiple(
        functional, linear=_linear_in_few_shapes, scaled_dot_product_attention=_attend_in_float32
    )

    def forward(model: Any, sample: dict[str, Any]) -> Any:
        if not model.training:
            return exact(model, sample)
        with (
            kernels if device_type == "cpu" else sdpa_kernel(SHORT_ROW_ATTENTION),
            torch.autocast(device_type, torch.bfloat16),
        ):
            return exact(model, sample)

    criterion.forward = forward


def _linear_in_few_shapes(inputs: Tensor, weight: Tensor, bias: Tensor | None = None) -> Tensor:
    rows = inputs.flatten(end_dim=-2)
    if len(rows) < 4 * ROW_MULTIPLE:
        return _linear(inputs, weight, bias)
    padded = functional.pad(rows.bfloat16(), (0, 0, 0, -len(rows) % ROW_MULTIPLE))
    return _linear(padded, weight, bias)[: len(rows)].unflatten(0, inputs.shape[:-1])


def _attend_in_float32(
    query: Tensor, key: Tensor, value: Tensor, mask: Tensor | None, is_causal: bool
) -> Tensor:
    """On the short rows of a sentence, bfloat16 is several times slower."""
    with torch.autocast("cpu", enabled=False):
        return _attend(query.float(), key.float(), value.float(), mask, is_causal=is_causal)
