"""The output layer and label-smoothed cross-entropy as one step, and as a fairseq criterion.

Done apart, they write and read several tensors of tokens × vocabulary, which takes a third of an
update. Here a few rows at a time go forward and backward while they are still in the cache.
"""

import math
from dataclasses import dataclass
from functools import partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import embedding

from noisymt.systems.neural import compat, packed  # noqa: F401
from noisymt.systems.neural.lstm import LstmSteps
from noisymt.systems.neural.precision import as_multiplied

# isort: split
from fairseq import metrics
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.models.lstm import LSTMDecoder

CRITERION = "fused_cross_entropy"
CPU_ROWS = 256
GPU_ROWS = 8192


def smoothed_loss(states: Tensor, embeddings: Tensor, gold: Tensor, smoothing: float) -> Tensor:
    """Summed over tokens. `states` is tokens × d, and `embeddings` vocabulary × d."""
    # As in fairseq, the smoothing is shared among the wrong pieces.
    on_each = smoothing / (len(embeddings) - 1)
    on_gold = 1 - smoothing - on_each
    # Only the normaliser needs every logit. The rest of the loss is linear in the embeddings.
    wanted = on_gold * embedding(gold, embeddings.float()) + on_each * embeddings.float().sum(0)
    normaliser = _LogNormaliser.apply(states, embeddings, torch.is_grad_enabled())
    return normaliser - (states.float() * wanted).sum()


class _LogNormaliser(torch.autograd.Function):  # type: ignore[misc]
    """The sum over tokens of log Σ exp(logits)."""

    @staticmethod
    def forward(saved: Any, states: Tensor, embeddings: Tensor, learning: bool) -> Tensor:
        weights = as_multiplied(embeddings)
        total = states.new_zeros((), dtype=torch.float32)
        to_states, to_embeddings = [], torch.zeros_like(embeddings, dtype=torch.float32)
        for some in states.type_as(weights).split(GPU_ROWS if states.is_cuda else CPU_ROWS):
            logits = some @ weights.T
            p = logits.softmax(dim=1)
            # Any logit less its log-probability would do. The largest cannot underflow.
            total += (logits.amax(dim=1).float() - p.amax(dim=1).float().log()).sum()
            if learning:
                to_states.append(p @ weights)
                to_embeddings += p.T @ some
        saved.gradients = to_states, to_embeddings
        return total

    @staticmethod
    def backward(saved: Any, scale: Tensor) -> tuple[Tensor, Tensor, None]:
        to_states, to_embeddings = saved.gradients
        return torch.cat(to_states).float() * scale, to_embeddings * scale, None


@dataclass
class FusedCriterionConfig(FairseqDataclass):  # type: ignore[misc]
    label_smoothing: float = 0.0


@register_criterion(CRITERION, dataclass=FusedCriterionConfig)
class FusedCriterion(FairseqCriterion):  # type: ignore[misc]
    """The loss of a model with one decoder, whose output layer is its embeddings."""

    def __init__(self, task: Any, label_smoothing: float) -> None:
        super().__init__(task)
        self.smoothing = label_smoothing

    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        given = sample["net_input"]
        source, previous = given["src_tokens"], given["prev_output_tokens"]
        real = sample["target"].ne(self.padding_idx)
        if isinstance(model.decoder, LSTMDecoder):
            encoded = model.encoder(source, given["src_lengths"])
            states = LstmSteps(model.decoder, encoded).force(previous)[real]
        else:
            to_source = partial(packed.attend, memory=packed.encode(model.encoder, source))
            states = packed.decode(model.decoder, previous, to_source).states
        embeddings = model.decoder.embed_tokens.weight
        loss = smoothed_loss(states, embeddings, sample["target"][real], self.smoothing)
        log = {"loss": loss.detach()} | {key: sample[key] for key in ("ntokens", "nsentences")}
        return loss, sample["ntokens"], log

    @classmethod
    def reduce_metrics(cls, logging_outputs: list[dict[str, Any]]) -> None:
        """Logs the loss in bits per token, as fairseq logs its own."""
        loss, tokens = (sum(log[key] for log in logging_outputs) for key in ("loss", "ntokens"))
        metrics.log_scalar("loss", loss / tokens / math.log(2), tokens, round=3)

    @staticmethod
    def logging_outputs_can_be_summed() -> bool:
        return True
