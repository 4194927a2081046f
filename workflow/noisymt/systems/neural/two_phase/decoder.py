"""Translating and denoising pieces with a trained multi-task system."""

from functools import partial
from pathlib import Path

import regex
from torch import Tensor

from noisymt.core.errors import InputError
from noisymt.robust.drafts import Segment
from noisymt.subwords import join
from noisymt.systems.base import Runtime
from noisymt.systems.multitask import Multitask
from noisymt.systems.neural.decoder import TorchDecoder
from noisymt.systems.neural.output import Sources, to_segment
from noisymt.systems.neural.search import BeamSearch
from noisymt.systems.neural.two_phase.edits import EditCost
from noisymt.systems.neural.two_phase.search import TwoPhaseSearch

_IS_A_MARK = regex.compile(r"\s*[\p{Terminal_Punctuation}…]+").fullmatch


class Decoder(TorchDecoder):
    def __init__(self, folder: Path, system: Multitask, runtime: Runtime) -> None:
        super().__init__(folder, system, runtime)
        decoding, weight = system.decoding, system.decoding.denoising_weight
        length_penalty = decoding.length_penalty if decoding.normalise_length else 0.0
        marks = (at for at, p in enumerate(self.dictionary.symbols) if _IS_A_MARK(join([p])))
        self.marks = [*marks] if decoding.new_marks is False else []
        self.search = TwoPhaseSearch(
            self.model,
            BeamSearch(decoding.beam, length_penalty, banned=self.tags),
            system.training.denoising_weight if weight is None else weight,
            self._edit_cost,
        )

    def _edit_cost(self, noisy: Tensor) -> EditCost | None:
        decoding, untagged = self.system.decoding, noisy[:, len(self.start) :]
        if not (decoding.edit_cost or self.marks):
            return None
        cost = decoding.edit_cost or 0
        return EditCost(untagged, self.dictionary, decoding.beam, cost, self.marks)

    def decode(self, sources: Sources) -> list[Segment]:
        return self.on_device(partial(self._decode, sources))

    def decode_swapped(self, sources: Sources) -> list[Segment]:
        return self.on_device(partial(self._decode, sources, neighbours(sources)))

    def _decode(self, sources: Sources, others: Sources | None = None) -> list[Segment]:
        """The denoiser reads `others`, if there are any."""
        sides = [sources, others] if others else [sources]
        segments: dict[int, Segment] = {}
        for batch in self.batches(sources, self.system.decoding.beam**2):
            inputs = (self.padded([side[i] for i in batch]) for side in sides)
            for i, best in zip(batch, self.search(*inputs), strict=True):
                clean = self._segment(sides[-1][i], best.clean.tokens, best.clean_attention)
                target = self._segment(sources[i], best.target.tokens, best.target_attention)
                segments[i] = target._replace(denoised=clean)
        return [segments[i] for i in range(len(sources))]

    def _segment(self, source: list[str], tokens: list[int], attention: Tensor) -> Segment:
        return to_segment(source, self.pieces(tokens), attention[:, len(self.start) :])


def neighbours(sources: Sources) -> Sources:
    """For each source a different one, next to it in length, so that only the content is wrong."""
    # Within a length, the order is that of the test: sorted text would pair like with like.
    distinct = sorted(dict.fromkeys(map(tuple, sources)), key=len)
    if len(distinct) < 2:
        raise InputError("swapping the denoiser's states takes two different sentences.")
    other = dict(zip(distinct, [*distinct[1:], distinct[-2]], strict=True))
    return [list(other[tuple(source)]) for source in sources]
