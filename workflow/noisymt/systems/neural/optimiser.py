"""The optimisers, as fairseq plugins: Adam as one fused kernel, and Muon (Jordan et al. 2024)."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any

import torch
from torch import Tensor

from noisymt.systems.neural import compat  # noqa: F401
from noisymt.systems.neural.precision import as_multiplied

# isort: split
from fairseq.optim import FairseqOptimizer, register_optimizer
from fairseq.optim.adam import FairseqAdam, FairseqAdamConfig

OPTIMISERS = {"adam": "fused_adam", "muon": "muon"}  # Their names in fairseq.

MOMENTUM, DECAY = 0.95, 0.05
ADAMS_STEP = 0.2  # The root mean square of Adam's updates, so that one rate serves both.
STEPS, QUINTIC = 4, (3.4445, -4.775, 2.0315)


@register_optimizer(OPTIMISERS["adam"], dataclass=FairseqAdamConfig)
class FusedAdam(FairseqOptimizer):  # type: ignore[misc]
    """fairseq's own Adam makes seven passes over each tensor, from Python."""

    optimizer_config = FairseqAdam.optimizer_config

    def __init__(self, cfg: Any, params: Any) -> None:
        super().__init__(cfg)
        self._optimizer = torch.optim.AdamW(params, fused=True, **self.optimizer_config)


@register_optimizer(OPTIMISERS["muon"], dataclass=FairseqAdamConfig)
class MuonAndAdam(FusedAdam):
    """Muon for the layers' matrices, and Adam for the embeddings, biases and norms."""

    def __init__(self, cfg: Any, params: list[Tensor]) -> None:
        embeddings, *rest = params  # Every model starts with its one table of embeddings.
        super().__init__(cfg, [embeddings, *(p for p in rest if not _is_matrix(p))])
        self.muon = Muon(filter(_is_matrix, rest), self.optimizer_config["lr"])

    @property
    def param_groups(self) -> list[dict[str, Any]]:
        return [*self.optimizer.param_groups, *self.muon.param_groups]

    def step(self, *arguments: Any, **options: Any) -> None:
        self.muon.param_groups[0]["lr"] = self.get_lr()  # The `plateau` schedule sets only Adam's.
        self.optimizer.step()
        self.muon.step()

    def state_dict(self) -> dict[str, Any]:
        return {"adam": self.optimizer.state_dict(), "muon": self.muon.state_dict()}

    def load_state_dict(self, state_dict: dict[str, Any], overrides: Any = None) -> None:
        self.optimizer.load_state_dict(state_dict["adam"])
        self.muon.load_state_dict(state_dict["muon"])


def _is_matrix(weights: Tensor) -> bool:
    return sum(size > 1 for size in weights.shape) == 2


class Muon(torch.optim.Optimizer):  # type: ignore[misc]
    """Nesterov momentum, made orthogonal. torch's own needs bfloat16, which many CPUs lack."""

    in_bfloat16 = False  # For its matrix products alone.

    def __init__(self, matrices: Iterable[Tensor], rate: float) -> None:
        super().__init__(matrices, {"lr": rate})

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def step(self) -> None:
        [group] = self.param_groups
        alike: dict[torch.Size, list[Tensor]] = defaultdict(list)
        for matrix in group["params"]:
            alike[matrix.shape].append(matrix)
        for shape, matrices in alike.items():
            ahead = torch.stack(self._ahead(matrices))
            with torch.autocast(ahead.device.type, torch.bfloat16, enabled=self.in_bfloat16):
                updates = orthogonalised(ahead)
            size = group["lr"] * ADAMS_STEP * max(shape) ** 0.5
            # On a GPU, each `_foreach_` is one kernel for all the matrices.
            torch._foreach_mul_(matrices, 1 - group["lr"] * DECAY)
            torch._foreach_sub_(matrices, updates.float().contiguous().unbind(), alpha=size)

    def _ahead(self, matrices: list[Tensor]) -> Any:
        for matrix in matrices:
            if not self.state[matrix]:
                self.state[matrix]["momentum"] = torch.zeros_like(matrix)
        gradients = [matrix.grad for matrix in matrices]
        momenta = [self.state[matrix]["momentum"] for matrix in matrices]
        torch._foreach_lerp_(momenta, gradients, 1 - MOMENTUM)
        return torch._foreach_lerp(gradients, momenta, MOMENTUM)


def orthogonalised(matrices: Tensor) -> Tensor:
    """Brings the singular values of each of a stack near to 1, by Newton–Schulz steps."""
    if matrices.size(1) > matrices.size(2):
        return orthogonalised(matrices.mT).mT
    a, b, c = QUINTIC
    x = as_multiplied(matrices / _norms(matrices).clamp(min=1e-20))
    gram = x @ x.mT
    # This bounds the largest singular value more tightly than the first norm, and saves a step.
    bound = _norms(gram).clamp(min=1e-20)
    x, gram = x / bound.sqrt(), gram / bound
    for step in range(STEPS):
        gram = x @ x.mT if step else gram
        x = torch.baddbmm(x, torch.baddbmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x


def _norms(matrices: Tensor) -> Tensor:
    return torch.linalg.vector_norm(matrices, dim=(1, 2), keepdim=True)
