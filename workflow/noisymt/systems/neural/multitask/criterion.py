"""The objective: λ·log P(clean) + (1 − λ)·log P(target)."""

import math
from dataclasses import dataclass
from typing import Any

from fairseq import metrics
from fairseq.criterions import register_criterion
from torch import Tensor

from noisymt.systems.multitask import OBJECTIVE
from noisymt.systems.neural.loss import FusedCriterion, FusedCriterionConfig


@dataclass
class MultitaskCriterionConfig(FusedCriterionConfig):
    denoising_weight: float = 0.5


@register_criterion(OBJECTIVE, dataclass=MultitaskCriterionConfig)
class MultitaskCriterion(FusedCriterion):
    def __init__(
        self, task: Any, label_smoothing: float, denoising_weight: float, negative_samples: int = 0
    ) -> None:
        super().__init__(task, label_smoothing, negative_samples)
        self.weight = denoising_weight

    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        """The batch's summed loss, and its target tokens, by which fairseq divides gradients."""
        triple = sample["net_input"]
        of_clean, of_target = model(**triple)
        denoising = self.loss_of("denoised", model.denoiser, of_clean, triple["clean"])
        translation = self.loss_of("target", model.translator, of_target, triple["target"])
        loss = self.weight * denoising + (1 - self.weight) * translation
        log = {
            "loss": loss.detach(),
            "denoising_loss": denoising.detach(),
            "translation_loss": translation.detach(),
            "clean_tokens": triple["clean"].ne(self.padding_idx).sum(),
            "ntokens": sample["ntokens"],
            "nsentences": sample["nsentences"],
        }
        return loss, sample["ntokens"], log

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[dict[str, Any]]) -> None:
        """Logs the losses in bits per token, as fairseq logs its own."""
        per = {"loss": "ntokens", "denoising_loss": "clean_tokens", "translation_loss": "ntokens"}
        for name, unit in per.items():
            loss, tokens = (sum(log[key] for log in logging_outputs) for key in (name, unit))
            metrics.log_scalar(name, loss / tokens / math.log(2), tokens, round=3)
