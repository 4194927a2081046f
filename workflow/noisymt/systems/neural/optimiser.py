"""Adam as torch's one fused kernel. fairseq's makes seven passes over each tensor, from Python."""

from typing import Any

import torch

from noisymt.systems.neural import compat  # noqa: F401

# isort: split
from fairseq.optim import FairseqOptimizer, register_optimizer
from fairseq.optim.adam import FairseqAdam, FairseqAdamConfig

OPTIMISER = "fused_adam"


@register_optimizer(OPTIMISER, dataclass=FairseqAdamConfig)
class FusedAdam(FairseqOptimizer):  # type: ignore[misc]
    optimizer_config = FairseqAdam.optimizer_config
    supports_flat_params = True  # In float16, fairseq then keeps all master weights in one tensor.

    def __init__(self, cfg: Any, params: Any) -> None:
        super().__init__(cfg)
        self._optimizer = torch.optim.AdamW(params, fused=True, **self.optimizer_config)
