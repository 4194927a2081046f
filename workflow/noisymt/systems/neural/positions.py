"""How a Transformer knows where its pieces are: by sinusoids, and by rotary attention."""

from functools import lru_cache
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import scaled_dot_product_attention

from noisymt.systems.neural import compat  # noqa: F401

# isort: split
from fairseq.modules import MultiheadAttention, SinusoidalPositionalEmbedding

SLOWEST_TURN = 100  # In pieces for a radian. The usual 10,000 suits whole documents.


def scale_sinusoids(model: Any, scale: float) -> None:
    for module in model.modules():
        if isinstance(module, SinusoidalPositionalEmbedding):
            module.weights = module.weights * scale


def make_rotary(model: Any) -> None:
    """The weights keep their names, as only the class changes."""
    for module in model.modules():
        if isinstance(module, MultiheadAttention) and module.self_attention:
            module.__class__ = RotaryAttention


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


class RotaryAttention(MultiheadAttention):  # type: ignore[misc]
    def forward(
        self,
        query: Tensor,
        key_padding_mask: Tensor | None = None,
        attn_mask: Tensor | None = None,
        **unused: Any,
    ) -> tuple[Tensor, None]:
        """Over whole sequences, as length × batch × d. fairseq masks only a decoder's future."""
        queries, keys, values = (
            project(query).unflatten(2, (self.num_heads, -1)).permute(1, 2, 0, 3)
            for project in (self.q_proj, self.k_proj, self.v_proj)
        )
        causal = attn_mask is not None
        real = None if causal or key_padding_mask is None else ~key_padding_mask[:, None, None]
        attended = scaled_dot_product_attention(
            turned(queries), turned(keys), values, real, is_causal=causal
        )
        return self.out_proj(attended.permute(2, 0, 1, 3).flatten(2)), None
