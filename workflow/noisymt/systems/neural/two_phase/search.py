"""Two-phase beam search: N denoised sources, N translations of each, and the best of the pairs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from torch import Tensor

from noisymt.systems.neural.forcing import force
from noisymt.systems.neural.search import BeamSearch, Guide, Hypothesis
from noisymt.systems.neural.shapes import batch_of
from noisymt.systems.neural.steps import TransformerSteps, steps_of
from noisymt.systems.neural.transformer import encode


class BestPair(NamedTuple):
    clean: Hypothesis
    target: Hypothesis
    score: float
    clean_attention: Tensor  # Both are output × source, with padding.
    target_attention: Tensor


@dataclass
class TwoPhaseSearch:
    model: Any
    search: BeamSearch
    denoising_weight: float
    guide_for: Callable[[Tensor], Guide | None] = lambda noisy: None  # The denoiser's.

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def __call__(self, noisy: Tensor, denoiser_input: Tensor | None = None) -> list[BestPair]:
        """The best pair for each row. The denoiser reads `noisy` too, unless given other rows."""
        model, search = self.model, self.search
        h_n = encode(model.encoder, noisy)
        read = noisy if denoiser_input is None else denoiser_input
        to_denoise = h_n if read is noisy else encode(model.encoder, read)

        steps = steps_of(model.denoiser, to_denoise, model.pointer, read)
        beams = search(steps, self.guide_for(read))
        cleans = [hypothesis for beam in beams for hypothesis in beam]
        owners = [row for row, beam in enumerate(beams) for _ in beam]
        rows = noisy.new_tensor(owners)
        # States kept from the search would follow the beams, which finished hypotheses have left.
        h_c, clean_attention = force(
            model.denoiser, self._pad(cleans, noisy), to_denoise.select(rows), pointer=model.pointer
        )

        # Of a denoised source's N translations, only the first can be in the best pair.
        steps = TransformerSteps(model.translator, h_n.select(rows), h_c)
        targets = [beam[0] for beam in search(steps)]
        weight = self.denoising_weight
        scores = [
            weight * search.score(clean) + (1 - weight) * search.score(target)
            for clean, target in zip(cleans, targets, strict=True)
        ]
        best = [
            max(range(start := owners.index(row), start + len(beam)), key=scores.__getitem__)
            for row, beam in enumerate(beams)
        ]

        chosen = self._pad([targets[i] for i in best], noisy)
        _, target_attention = force(
            model.translator, chosen, h_n, h_c.select(noisy.new_tensor(best))
        )
        clean_attention, target_attention = clean_attention[best].cpu(), target_attention.cpu()
        return [
            BestPair(cleans[i], targets[i], scores[i], clean_attention[row], target_attention[row])
            for row, i in enumerate(best)
        ]

    def _pad(self, hypotheses: list[Hypothesis], like: Tensor) -> Tensor:
        rows = [hypothesis.tokens for hypothesis in hypotheses]
        return batch_of(rows, self.model.encoder.padding_idx).to(like.device)
