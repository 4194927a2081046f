"""Beam search. It chooses what fairseq's does, and moves much less memory at each step."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.functional import pad

from noisymt.core.errors import InputError
from noisymt.systems.neural.output import longest_output
from noisymt.systems.neural.products import product

BLOCK = 64


class Hypothesis(NamedTuple):
    tokens: list[int]  # The last is the end mark.
    log_probability: float  # Less a guide's penalties.


class Steps(Protocol):
    """A decoder part of the way through a batch. All of a row's beams share its source."""

    decoder: Any
    source_lengths: Tensor

    def __call__(self, previous: Tensor) -> Tensor:
        """From each beam's last token (rows × N) to its next state (rows × N × d).

        At the first step, N is 1.
        """

    def keep_rows(self, rows: Tensor) -> None:
        """Forget the sources of the others."""

    def keep_beams(self, parents: Tensor) -> None:
        """Go on from these beams, which are numbered through all the rows of the last step."""


class Guide(Protocol):
    """A second scorer, which follows the same beams."""

    def penalise(self, gains: Tensor) -> None:
        """Takes its cost off each next token's log-probability (rows × N × tokens), in place."""

    def advance(self, rows: Tensor, parents: Tensor, tokens: Tensor) -> None:
        """Keep these rows, and go on from these beams with these tokens."""


@dataclass
class BeamSearch:
    beam: int
    length_penalty: float = 1
    banned: Sequence[int] = ()  # Beside padding and the start mark.
    # Bounds on an output's tokens, given the source's.
    shortest: int = 1
    longest: Callable[[Tensor], Tensor] = longest_output

    def score(self, hypothesis: Hypothesis) -> float:
        return hypothesis.log_probability / math.pow(len(hypothesis.tokens), self.length_penalty)

    def __call__(self, steps: Steps, guide: Guide | None = None) -> list[list[Hypothesis]]:
        """Each row's hypotheses, best first. As in fairseq, a row stops when N have ended.

        Tokens and totals stay on the processor, so that a step waits for a GPU only once.
        """
        n, dictionary = self.beam, steps.decoder.dictionary
        embeddings = pad(steps.decoder.embed_tokens.weight, (0, 0, 0, -len(dictionary) % BLOCK))
        output_layer, size = product(embeddings), len(dictionary)
        sent = partial(Tensor.to, device=embeddings.device, non_blocking=True)
        end = dictionary.eos()
        too_early = sent(torch.tensor([end, dictionary.pad(), dictionary.bos(), *self.banned]))
        never = too_early[1:]
        limits = self.longest(steps.source_lengths).cpu()
        ended: list[list[Hypothesis]] = [[] for _ in limits]

        rows = torch.arange(len(limits))  # Those still searching.
        tokens = rows.new_full((len(rows) * n, 1), end)  # rows·N × length
        totals = torch.full((len(rows), n), -math.inf)
        totals[:, 0] = 0  # The N beams start alike, so only one counts, and takes the first step.
        previous = sent(tokens[::n].contiguous())

        while len(rows):
            logits = output_layer(steps(previous.view(len(rows), -1)))
            logits[:, :, size:].fill_(-math.inf)
            gains = logits.expand(-1, n, -1).log_softmax(dim=2, dtype=torch.float32)
            if guide:
                guide.penalise(gains[:, :, :size])
            length = tokens.size(1) - 1
            gains.index_fill_(2, never if length >= self.shortest else too_early, -math.inf)
            at_limit = limits[rows] <= length
            if at_limit.any():
                for others in (gains[:, :, :end], gains[:, :, end + 1 :]):
                    others.index_fill_(0, sent(at_limit.nonzero().flatten()), -math.inf)

            # At most N of these 2N end, which leaves N to go on.
            best = best_continuations(sent(totals), gains, 2 * n)
            totals, beams, following = (part.cpu() for part in best)
            if logits.dtype == torch.float16 and totals.isnan().any():
                raise InputError(
                    "This model overflows float16; give it `decoding: {precision: float32}`."
                )
            following.clamp_(max=size - 1)  # A beam with no chance may pick filler.
            parents = beams + n * torch.arange(len(rows))[:, None]
            ends, owners = following.eq(end), rows.tolist()
            row, rank = (ends & totals.isfinite())[:, :n].nonzero(as_tuple=True)
            finished = (rows[row], tokens[parents[row, rank], 1:], totals[row, rank])
            for owner, sequence, total in zip(*(part.tolist() for part in finished), strict=True):
                ended[owner].append(Hypothesis([*sequence, end], total))

            totals, ranks = totals.masked_fill(ends, -math.inf).topk(n)
            going = ~at_limit & torch.tensor([len(ended[owner]) < n for owner in owners])
            kept = going.nonzero().flatten()
            rows, totals = rows[kept], totals[kept]
            parents, following = (t.gather(1, ranks)[kept].flatten() for t in (parents, following))
            tokens = torch.cat([tokens[parents], following[:, None]], dim=1)
            kept, parents, previous = map(sent, (kept, parents, following))
            steps.keep_beams(parents if length else parents // n)
            if len(kept) < len(owners):
                steps.keep_rows(kept)
            if guide:
                guide.advance(kept, parents, previous)
        return [sorted(beam, key=self.score, reverse=True)[:n] for beam in ended]


def best_continuations(totals: Tensor, gains: Tensor, k: int) -> tuple[Tensor, Tensor, Tensor]:
    """Each row's k highest sums of a beam's total and a token's gain, with beam and token.

    They lie in the k blocks with the highest maxima, and maxima are far cheaper than a top k.
    """
    blocks, per_beam = gains.view(len(gains), -1, BLOCK), gains.size(2) // BLOCK
    so_far = totals.repeat_interleave(per_beam, dim=1)
    chosen = (so_far + blocks.amax(dim=2)).topk(min(k, blocks.size(1))).indices
    row = torch.arange(len(gains), device=gains.device)[:, None]
    sums, places = (so_far[row, chosen, None] + blocks[row, chosen]).flatten(1).topk(k)
    block = chosen.gather(1, places // BLOCK)
    return sums, block // per_beam, block % per_beam * BLOCK + places % BLOCK
