"""Translating pieces in torch: the LSTM anywhere, and the Transformer on a GPU."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch

from noisymt.subwords import UNKNOWN, is_tag, tag_piece
from noisymt.systems.base import Runtime
from noisymt.systems.neural import lstm
from noisymt.systems.neural.attention import attention_of
from noisymt.systems.neural.copying import CopyingSteps, CopyingTransformer
from noisymt.systems.neural.data import indices
from noisymt.systems.neural.device import moved, run_on_devices
from noisymt.systems.neural.guide.lattice import Lattices
from noisymt.systems.neural.guide.scores import LatticeGuide
from noisymt.systems.neural.memory import batch_pieces, search_bytes
from noisymt.systems.neural.output import Sources, sorted_batches, to_segment
from noisymt.systems.neural.search import BeamSearch, Guide, Steps
from noisymt.systems.neural.settings import AnyNeural
from noisymt.systems.neural.transformer import TransformerSteps, encode
from noisymt.systems.neural.weights import load_model
from noisymt.systems.pieces.drafts import Segment

# isort: split
from fairseq.data.data_utils import collate_tokens


class TorchDecoder:
    """What the multi-task system's decoder shares with the others'."""

    def __init__(self, folder: Path, system: AnyNeural, runtime: Runtime) -> None:
        self.system, self.runtime, self.device = system, runtime, "cpu"
        self.model = load_model(folder, system)
        self.dictionary = self.model.encoder.dictionary
        self.start = [tag_piece(system.tag)] if system.tag else []
        self.tags = [index for index, piece in enumerate(self.dictionary.symbols) if is_tag(piece)]

    def on_device(self, search: Callable[[], list[Segment]]) -> list[Segment]:
        def search_on(devices: list[str]) -> list[Segment]:
            [self.device] = devices
            half = self.device != "cpu" and self.system.decoding.precision != "float32"
            precision = torch.autocast(torch.device(self.device).type, torch.float16, enabled=half)
            with moved(self.model, self.device), torch.no_grad(), precision:
                return search()

        return run_on_devices(self.runtime.device, search_bytes(self.model), search_on)

    def batches(self, sources: Sources, beams: int) -> Iterator[list[int]]:
        return sorted_batches(sources, batch_pieces(self.model, self.device) // beams)

    def padded(self, sources: Sources, on_the_left: bool = False) -> Any:
        rows = [indices(self.dictionary, self.start + source) for source in sources]
        return collate_tokens(rows, self.dictionary.pad(), left_pad=on_the_left).to(self.device)

    def pieces(self, tokens: list[int]) -> list[str]:
        return [self.dictionary[token] for token in tokens]


class TransformerDecoder(TorchDecoder):
    def _steps(self, rows: Any) -> Steps:
        if isinstance(self.model, CopyingTransformer):
            return CopyingSteps(self.model, rows)
        return TransformerSteps(self.model.decoder, encode(self.model.encoder, rows))

    def _guide(self, sources: Sources) -> Guide | None:
        return None

    def decode(self, sources: Sources) -> list[Segment]:
        return self.on_device(partial(self._search, sources))

    def _search(self, sources: Sources) -> list[Segment]:
        decoding = self.system.decoding
        search = BeamSearch(decoding.beam, decoding.length_penalty, banned=self.tags)
        segments: dict[int, Segment] = {}
        for batch in self.batches(sources, search.beam):
            own = [sources[i] for i in batch]
            beams = search(self._steps(self.padded(own, on_the_left=True)), self._guide(own))
            for i, (best, *_) in zip(batch, beams, strict=True):
                segments[i] = self._segment(sources[i], best.tokens)
        return [segments[i] for i in range(len(sources))]

    def _segment(self, source: list[str], tokens: list[int]) -> Segment:
        """Few outputs have an unknown, so the search keeps no attention."""
        written = self.pieces(tokens)
        if UNKNOWN not in written or self.system.decoding.unknowns != "attention":
            return to_segment(source, written)
        row = self.padded([source])
        attention = attention_of(self.model, row, row.new_tensor([tokens])).cpu()
        return to_segment(source, written, attention[:, len(self.start) :])


class GuidedDecoder(TransformerDecoder):
    def __init__(self, folder: Path, system: AnyNeural, runtime: Runtime) -> None:
        super().__init__(folder, system, runtime)
        self.lattices = Lattices(folder)

    def _guide(self, sources: Sources) -> Guide:
        lattices, own = [*map(self.lattices.of, sources)], self.system.decoding
        return LatticeGuide(lattices, self.dictionary, own.beam, own.guide, self.device)


class LstmDecoder(TransformerDecoder):
    def _steps(self, rows: Any) -> Steps:
        encoded = lstm.encode(self.model.encoder, rows)
        return lstm.LstmSteps(self.model.decoder, encoded, self.system.decoding.beam)
