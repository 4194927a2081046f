"""How a Transformer knows where its pieces are: by sinusoids, and by rotary attention."""

import math
from functools import lru_cache
from typing import Any

import torch
from torch import Tensor

SLOWEST_TURN = 100  # In pieces for a radian. The usual 10,000 suits whole documents.
MOST_POSITIONS = 1024


class Sinusoids(torch.nn.Module):  # type: ignore[misc]
    """fairseq's, for a model that is loaded without it. Positions count from the padding's."""

    def __init__(self, d: int, padding: int) -> None:
        super().__init__()
        speeds = torch.exp(torch.arange(d // 2).float() * -(math.log(10_000) / (d // 2 - 1)))
        angles = torch.arange(padding + 1 + MOST_POSITIONS).float()[:, None] * speeds
        table = torch.cat([angles.sin(), angles.cos(), torch.zeros(len(angles), d % 2)], dim=1)
        self.register_buffer("weights", table, persistent=False)
        self.padding = padding

    def forward(self, tokens: Tensor) -> Tensor:
        return self.weights[tokens.ne(self.padding).cumsum(dim=1) + self.padding]


def scale_sinusoids(model: Any, scale: float) -> None:
    for coder in model.modules():
        if hasattr(coder, "embed_positions"):
            coder.embed_positions.weights = coder.embed_positions.weights * scale


def make_rotary(model: Any) -> None:
    """Only our own forward pass heeds this, and not fairseq's."""
    for layer in model.modules():
        if hasattr(layer, "self_attn"):
            layer.self_attn.is_rotary = True


def turned(heads: Tensor, start: int = 0) -> Tensor:
    """Turns each pair of units in … × length × d by an angle that grows with its position.

    A query's product with a key then depends on how far apart they are (Su et al. 2021).
    """
    length, pairs = heads.size(-2), heads.size(-1) // 2
    points = torch.view_as_complex(heads.float().unflatten(-1, (pairs, 2)))
    turned_points = points * turns(start, length, pairs, heads.device)
    return torch.view_as_real(turned_points).flatten(-2).type_as(heads)


@lru_cache(maxsize=1024)
def turns(start: int, length: int, pairs: int, device: torch.device) -> Tensor:
    with torch.inference_mode(False):  # Training reuses the tables that a search has made.
        speeds = SLOWEST_TURN ** (-torch.arange(pairs, device=device) / pairs)
        angles = torch.arange(start, start + length, device=device)[:, None] * speeds
        return torch.polar(torch.ones_like(angles), angles)
