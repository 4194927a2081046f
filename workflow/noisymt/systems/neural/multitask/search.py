"""Two-phase beam search: N denoised sources, N translations of each, and the best of the pairs."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
from fairseq.data.data_utils import collate_tokens
from torch import Tensor, nn

from noisymt.systems.neural.multitask.model import (
    Memory,
    MultitaskTransformer,
    decode,
    log_probabilities,
)


class Hypothesis(NamedTuple):
    tokens: list[int]  # The last is the end mark.
    log_probability: float


class Found(NamedTuple):
    clean: Hypothesis
    target: Hypothesis
    score: float
    clean_attention: Tensor  # Both are output × source, with padding.
    target_attention: Tensor


@dataclass
class TwoPhaseSearch:
    model: MultitaskTransformer
    beam: int
    denoising_weight: float
    normalise_length: bool = True
    banned: Sequence[int] = ()  # Beside padding and the start mark.
    # Bounds on an output's tokens, given the source's. They are those of the other neural systems.
    shortest: int = 1
    longest: Callable[[Tensor], Tensor] = lambda source: 2 * source + 10

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def __call__(self, noisy: Tensor, denoiser_input: Tensor | None = None) -> list[Found]:
        """The best pair for each row. The denoiser reads `noisy` too, unless given other rows."""
        model = self.model
        h_n = model.encode(noisy)
        to_denoise = h_n if denoiser_input is None else model.encode(denoiser_input)

        beams = self.beam_search(model.denoiser, to_denoise)
        cleans = [hypothesis for beam in beams for hypothesis in beam]
        owners = [row for row, beam in enumerate(beams) for _ in beam]
        rows = noisy.new_tensor(owners)
        # States kept from the search would follow the beams, which finished hypotheses have left.
        h_c, clean_attention = model.denoise(to_denoise.select(rows), self._pad(cleans, noisy))

        # Of a denoised source's N translations, only the first can be in the best pair.
        targets = [beam[0] for beam in self.beam_search(model.translator, h_n.select(rows), h_c)]
        weight = self.denoising_weight
        scores = [
            weight * self.score(clean) + (1 - weight) * self.score(target)
            for clean, target in zip(cleans, targets, strict=True)
        ]
        best = [
            max(range(start := owners.index(row), start + len(beam)), key=scores.__getitem__)
            for row, beam in enumerate(beams)
        ]

        chosen = self._pad([targets[i] for i in best], noisy)
        _, target_attention = model.translate(h_n, h_c.select(noisy.new_tensor(best)), chosen)
        return [
            Found(cleans[i], targets[i], scores[i], clean_attention[i], target_attention[row])
            for row, i in enumerate(best)
        ]

    def score(self, hypothesis: Hypothesis) -> float:
        return hypothesis.log_probability / (len(hypothesis.tokens) if self.normalise_length else 1)

    def beam_search(self, decoder: nn.Module, *memories: Memory) -> list[list[Hypothesis]]:
        """Each row's hypotheses, best first. As in fairseq, a row stops when N have ended."""
        n, dictionary, padding = self.beam, decoder.dictionary, memories[0].padding
        end, never = dictionary.eos(), [dictionary.pad(), dictionary.bos(), *self.banned]
        limits = self.longest((~padding).sum(dim=1))
        ended: list[list[Hypothesis]] = [[] for _ in padding]

        rows = torch.arange(len(padding), device=padding.device)  # Those still searching.
        # The cache takes over the memories at the first step, and is reordered in their place.
        memories = tuple(memory.select(rows.repeat_interleave(n)) for memory in memories)
        cache: dict[str, Any] = {}
        tokens = rows.new_full((len(rows) * n, 1), end)  # rows·N × length
        totals = torch.full((len(rows), n), -math.inf, device=padding.device)
        totals[:, 0] = 0  # The N beams start alike, so only one counts.

        while len(rows):
            states, _ = decode(decoder, tokens, *memories, cache=cache)
            steps = log_probabilities(decoder, states[:, -1]).view(len(rows), n, -1)
            length = tokens.size(1) - 1
            steps[:, :, never if length >= self.shortest else [*never, end]] = -math.inf
            at_limit = limits[rows] <= length
            steps[at_limit, :, :end] = steps[at_limit, :, end + 1 :] = -math.inf

            # At most N of these 2N end, which leaves N to go on.
            totals, choices = steps.add_(totals[:, :, None]).flatten(1).topk(2 * n)
            first_beam = n * torch.arange(len(rows), device=rows.device)[:, None]
            parents, following = first_beam + choices // len(dictionary), choices % len(dictionary)
            ends, owners = following.eq(end), rows.tolist()
            for row, rank in (ends & totals.isfinite())[:, :n].nonzero().tolist():
                sequence = [*tokens[parents[row, rank], 1:].tolist(), end]
                ended[owners[row]].append(Hypothesis(sequence, totals[row, rank].item()))

            totals, ranks = totals.masked_fill(ends, -math.inf).topk(n)
            going = ~at_limit & at_limit.new_tensor([len(ended[row]) < n for row in owners])
            rows, totals = rows[going], totals[going]
            parents, following = (t.gather(1, ranks)[going].flatten() for t in (parents, following))
            tokens = torch.cat([tokens[parents], following[:, None]], dim=1)
            decoder.reorder_incremental_state_scripting(cache, parents)
        return [sorted(beam, key=self.score, reverse=True)[:n] for beam in ended]

    def _pad(self, hypotheses: list[Hypothesis], like: Tensor) -> Tensor:
        rows = [torch.tensor(hypothesis.tokens) for hypothesis in hypotheses]
        return collate_tokens(rows, self.model.encoder.padding_idx).to(like.device)
