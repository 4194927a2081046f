"""The output layer and label-smoothed cross-entropy as one step, and as a fairseq criterion.

Done apart, they write and read several tensors of tokens × vocabulary, which takes a third of an
update. Here a few rows at a time go forward and backward while they are still in the cache.
"""

import math
from dataclasses import dataclass
from functools import cache, partial
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from noisymt.systems.neural import compat, shapes, transformer  # noqa: F401
from noisymt.systems.neural.copying import CopyingTransformer
from noisymt.systems.neural.data import piece_frequencies
from noisymt.systems.neural.lstm import LstmSteps, encode
from noisymt.systems.neural.packed import Places
from noisymt.systems.neural.precision import as_multiplied
from noisymt.systems.neural.sampled_softmax import VocabularySample, sample_vocabulary

# isort: split
from fairseq import metrics
from fairseq.criterions import FairseqCriterion, register_criterion
from fairseq.dataclass import FairseqDataclass
from fairseq.models.lstm import LSTMDecoder

CRITERION = "fused_cross_entropy"
CPU_ROWS = 256
GPU_ROWS = 16_384
GPU_ALIGNMENT = 64  # A GPU's fastest products need sizes that are multiples of this.


def smoothed_loss(
    states: Tensor, embeddings: Tensor, gold: Tensor | VocabularySample, smoothing: float
) -> Tensor:
    """Summed over tokens. `states` is tokens × d, and `embeddings` vocabulary × d."""
    # As in fairseq, the smoothing is shared among the wrong pieces.
    on_each = smoothing / (len(embeddings) - 1)
    counts = states.new_ones(len(embeddings), dtype=torch.float32)
    if isinstance(gold, VocabularySample):
        embeddings = embeddings.index_select(0, gold.pieces)
        gold, counts = gold.gold, gold.stands_for
    elif shapes.has_fixed_shapes(states):
        filler = -len(embeddings) % GPU_ALIGNMENT  # Pieces that stand for none.
        embeddings, counts = pad(embeddings, (0, 0, 0, filler)), pad(counts, (0, filler))
    spread = counts / counts.sum() * (smoothing + on_each)
    wanted = gold, 1 - smoothing - on_each, spread
    return _CrossEntropy.apply(states, embeddings, counts, wanted, torch.is_grad_enabled())


class _CrossEntropy(torch.autograd.Function):  # type: ignore[misc]
    @staticmethod
    def forward(
        saved: Any,
        states: Tensor,
        embeddings: Tensor,
        counts: Tensor,
        wanted: tuple[Tensor, float, Tensor],
        learning: bool,
    ) -> Tensor:
        gold, on_gold, spread = wanted
        weights, rows = as_multiplied(embeddings), GPU_ROWS if states.is_cuda else CPU_ROWS
        boost = counts.log()
        total = -(states.float().sum(0) * (spread[:, None] * embeddings).sum(0)).sum()
        to_states, to_embeddings = [], torch.zeros_like(embeddings)
        for some, right in zip(states.type_as(weights).split(rows), gold.split(rows), strict=True):
            logits = (some @ weights.T).float().add_(boost)
            at_gold = torch.arange(len(right), device=right.device), right
            p = logits.softmax(dim=1)
            # Any logit less its log-probability would do. The largest cannot underflow.
            normalisers = logits.amax(dim=1) - p.amax(dim=1).log()
            total += (normalisers - on_gold * logits[at_gold]).sum()
            if learning:
                # Subtracted before any rounding, since a good model's p is close to the target.
                p[at_gold] -= on_gold
                errors = p.sub_(spread).type_as(weights)
                to_states.append(errors @ weights)
                to_embeddings += errors.T @ some
        saved.gradients = to_states, to_embeddings
        return total

    @staticmethod
    def backward(saved: Any, scale: Tensor) -> tuple[Tensor | None, ...]:
        to_states, to_embeddings = saved.gradients
        return torch.cat(to_states).float() * scale, to_embeddings * scale, None, None, None


@dataclass
class FusedCriterionConfig(FairseqDataclass):  # type: ignore[misc]
    label_smoothing: float = 0.0
    negative_samples: int = 0  # For sampled softmax. 0 scores every piece.


@register_criterion(CRITERION, dataclass=FusedCriterionConfig)
class FusedCriterion(FairseqCriterion):  # type: ignore[misc]
    """The loss of a model with one decoder, whose output layer is its embeddings."""

    def __init__(self, task: Any, label_smoothing: float, negative_samples: int = 0) -> None:
        super().__init__(task)
        self.smoothing, self.negative_samples = label_smoothing, negative_samples
        self.frequencies = cache(partial(piece_frequencies, task))

    def loss_of(self, side: str, decoder: Any, states: Tensor, tokens: Tensor) -> Tensor:
        """`tokens` is a batch, and `states` is packed. Validation and a GPU score every piece."""
        real, embeddings = tokens.ne(self.padding_idx), decoder.embed_tokens.weight
        if shapes.has_fixed_shapes(tokens):
            # A state of zeros teaches nothing, and its loss is that of an even guess.
            states = states * real.view(-1, 1)
            of_padding = (~real).sum() * math.log(len(embeddings))
            return smoothed_loss(states, embeddings, tokens.flatten(), self.smoothing) - of_padding
        gold = tokens[real]
        if self.negative_samples and decoder.training:
            gold = sample_vocabulary(gold, self.frequencies(side), self.negative_samples)
        return smoothed_loss(states, embeddings, gold, self.smoothing)

    def forward(
        self, model: Any, sample: dict[str, Any], reduce: bool = True
    ) -> tuple[Tensor, int, dict[str, Any]]:
        given = sample["net_input"]
        source, previous = given["src_tokens"], given["prev_output_tokens"]
        if isinstance(model.decoder, LSTMDecoder):
            states = LstmSteps(model.decoder, encode(model.encoder, source)).force(previous)
            states = Places(previous.ne(self.padding_idx)).pack(states)
        else:
            memory = transformer.encode(model.encoder, source)
            top, _ = transformer.decode(model.decoder, previous, memory)
            states = top.states
            if isinstance(model, CopyingTransformer):
                states = model.pointer.with_copies(top, memory, model.encoder.embed_tokens(source))
        loss = self.loss_of("target", model.decoder, states, sample["target"])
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
