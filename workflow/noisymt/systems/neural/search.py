"""Beam search. It chooses what fairseq's does, and moves much less memory at each step."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol

import torch
from torch import Tensor
from torch.nn.functional import linear, pad

from noisymt.systems.neural.output import longest_output

BLOCK = 64


class Hypothesis(NamedTuple):
    tokens: list[int]  # The last is the end mark.
    log_probability: float  # Less a guide's penalties.


class Steps(Protocol):
    """A decoder part of the way through a batch. All of a row's beams share its source."""

    decoder: Any
    source_lengths: Tensor

    def __call__(self, previous: Tensor) -> Tensor:
        """From each beam's last token (rows × N) to its next state (rows × N × d)."""

    def keep_rows(self, rows: Tensor) -> None:
        """Forget the sources of the others."""

    def keep_beams(self, parents: Tensor) -> None:
        """Go on from these beams, which are numbered through all the rows of the last step."""


class Guide(Protocol):
    """A second opinion, which follows the same beams."""

    def penalties(self) -> Tensor:
        """What to take off each next token's log-probability (rows × N × tokens)."""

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
        """Each row's hypotheses, best first. As in fairseq, a row stops when N have ended."""
        n, dictionary = self.beam, steps.decoder.dictionary
        end, never = dictionary.eos(), [dictionary.pad(), dictionary.bos(), *self.banned]
        embeddings = pad(steps.decoder.embed_tokens.weight, (0, 0, 0, -len(dictionary) % BLOCK))
        limits = self.longest(steps.source_lengths)
        ended: list[list[Hypothesis]] = [[] for _ in limits]

        rows = torch.arange(len(limits), device=limits.device)  # Those still searching.
        tokens = rows.new_full((len(rows) * n, 1), end)  # rows·N × length
        totals = torch.full((len(rows), n), -math.inf, device=rows.device)
        totals[:, 0] = 0  # The N beams start alike, so only one counts.

        while len(rows):
            logits = linear(steps(tokens[:, -1].view(-1, n)), embeddings)
            logits[:, :, len(dictionary) :] = -math.inf
            gains = logits.log_softmax(dim=2, dtype=torch.float32)
            if guide:
                gains[:, :, : len(dictionary)] -= guide.penalties()
            length = tokens.size(1) - 1
            gains[:, :, never if length >= self.shortest else [*never, end]] = -math.inf
            at_limit = limits[rows] <= length
            if at_limit.any():
                gains[at_limit, :, :end] = gains[at_limit, :, end + 1 :] = -math.inf

            # At most N of these 2N end, which leaves N to go on.
            totals, beams, following = best_continuations(totals, gains, 2 * n)
            following.clamp_(max=len(dictionary) - 1)  # A beam with no chance may pick filler.
            parents = beams + n * torch.arange(len(rows), device=rows.device)[:, None]
            ends, owners = following.eq(end), rows.tolist()
            row, rank = (ends & totals.isfinite())[:, :n].nonzero(as_tuple=True)
            found = (rows[row], tokens[parents[row, rank], 1:], totals[row, rank])
            for owner, sequence, total in zip(*(part.tolist() for part in found), strict=True):
                ended[owner].append(Hypothesis([*sequence, end], total))

            totals, ranks = totals.masked_fill(ends, -math.inf).topk(n)
            going = ~at_limit & at_limit.new_tensor([len(ended[owner]) < n for owner in owners])
            kept = going.nonzero().flatten()  # Once, as each use of a mask would wait for a GPU.
            rows, totals = rows[kept], totals[kept]
            parents, following = (t.gather(1, ranks)[kept].flatten() for t in (parents, following))
            tokens = torch.cat([tokens[parents], following[:, None]], dim=1)
            steps.keep_beams(parents)
            if len(kept) < len(owners):
                steps.keep_rows(kept)
            if guide:
                guide.advance(kept, parents, following)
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
