"""Translating and denoising pieces with a trained multi-task system."""

from collections.abc import Iterator
from pathlib import Path

from fairseq.data.data_utils import collate_tokens
from torch import Tensor

from noisymt.errors import InputError
from noisymt.experiment.systems import Multitask
from noisymt.progress import meter
from noisymt.subwords.pieces import is_tag, tag_piece
from noisymt.systems.drafts import Segment
from noisymt.systems.neural.data import indices
from noisymt.systems.neural.decoder import to_segment
from noisymt.systems.neural.device import torch_device
from noisymt.systems.neural.multitask.search import TwoPhaseSearch
from noisymt.systems.neural.weights import load_model

BATCH_PIECES = 15_000  # Over all N × N beams.

Sources = list[list[str]]


class Decoder:
    def __init__(self, folder: Path, system: Multitask, device: str) -> None:
        self.device = torch_device(device)
        model = load_model(folder, system).to(self.device)
        self.dictionary = model.encoder.dictionary
        self.start = [tag_piece(system.tag)] if system.tag else []
        weight = system.decoding.denoising_weight
        self.search = TwoPhaseSearch(
            model,
            system.decoding.beam,
            system.training.denoising_weight if weight is None else weight,
            system.decoding.normalise_length,
            banned=[index for index, piece in enumerate(self.dictionary.symbols) if is_tag(piece)],
        )

    def decode(self, sources: Sources) -> list[Segment]:
        return self._decode(sources, sources)

    def decode_swapped(self, sources: Sources) -> list[Segment]:
        return self._decode(sources, neighbours(sources))

    def _decode(self, sources: Sources, to_denoise: Sources) -> list[Segment]:
        segments: dict[int, Segment] = {}
        with meter("searching", total=len(sources), unit=" sentences") as bar:
            for batch in self._batches(sources):
                inputs = (self._pad([texts[i] for i in batch]) for texts in (sources, to_denoise))
                for i, found in zip(batch, self.search(*inputs), strict=True):
                    clean = self._segment(to_denoise[i], found.clean.tokens, found.clean_attention)
                    target = self._segment(sources[i], found.target.tokens, found.target_attention)
                    segments[i] = target._replace(denoised=clean)
                bar.update(len(batch))
        return [segments[i] for i in range(len(sources))]

    def _batches(self, sources: Sources) -> Iterator[list[int]]:
        """Positions, longest first."""
        order = sorted(range(len(sources)), key=lambda i: -len(sources[i]))
        while order:
            size = max(1, BATCH_PIECES // self.search.beam**2 // len(sources[order[0]]))
            yield order[:size]
            del order[:size]

    def _pad(self, sources: Sources) -> Tensor:
        rows = [indices(self.dictionary, self.start + source) for source in sources]
        return collate_tokens(rows, self.dictionary.pad()).to(self.device)

    def _segment(self, source: list[str], tokens: list[int], attention: Tensor) -> Segment:
        return to_segment(source, tokens, attention[:, len(self.start) :], self.dictionary)


def neighbours(sources: Sources) -> Sources:
    """For each source a different one, next to it in length, so that only the content is wrong."""
    # Within a length, the order is that of the test: sorted text would pair like with like.
    distinct = sorted(dict.fromkeys(map(tuple, sources)), key=len)
    if len(distinct) < 2:
        raise InputError("swapping the denoiser's states takes two different sentences.")
    other = dict(zip(distinct, [*distinct[1:], distinct[-2]], strict=True))
    return [list(other[tuple(source)]) for source in sources]
