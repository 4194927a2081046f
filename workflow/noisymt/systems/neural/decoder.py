"""Translating pieces in torch: the LSTM anywhere, and the Transformer on a GPU."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import torch

from noisymt.core.lines import batches
from noisymt.robust.drafts import Segment
from noisymt.subwords import UNKNOWN, is_tag
from noisymt.systems.base import Runtime
from noisymt.systems.neural import lstm
from noisymt.systems.neural.device import moved, run_on_devices
from noisymt.systems.neural.forcing import attention_of
from noisymt.systems.neural.guide.lattice import Lattices
from noisymt.systems.neural.guide.scores import LatticeGuide
from noisymt.systems.neural.memory import batch_pieces, search_bytes
from noisymt.systems.neural.output import Sources, sorted_batches, to_segment
from noisymt.systems.neural.search import BeamSearch, Guide, Steps
from noisymt.systems.neural.settings import AnyNeural
from noisymt.systems.neural.shapes import batch_of
from noisymt.systems.neural.steps import steps_of
from noisymt.systems.neural.stored import load_bare_model
from noisymt.systems.neural.transformer import encode

ATTENTION_ROWS = 64  # How many outputs' attention is read at once.


class TorchDecoder:
    """What the multi-task system's decoder shares with the others'."""

    is_recurrent = False

    def __init__(self, folder: Path, system: AnyNeural, runtime: Runtime) -> None:
        self.system, self.runtime, self.device = system, runtime, "cpu"
        self.model = load_bare_model(folder, system)
        self.dictionary = self.model.encoder.dictionary
        self.start = system.start_pieces()
        self.tags = [index for index, piece in enumerate(self.dictionary.symbols) if is_tag(piece)]
        self.half = system.decoding.precision != "float32"  # On a GPU.
        self.half_weights = self.half and not self.is_recurrent  # An LSTM's cells need float32.

    def on_device(self, search: Callable[[], list[Segment]]) -> list[Segment]:
        def search_on(devices: list[str]) -> list[Segment]:
            [self.device] = devices
            on_gpu = self.device != "cpu"
            if on_gpu and self.half_weights:
                self.model.half()
            mixed = on_gpu and self.half and not self.half_weights
            precision = torch.autocast(torch.device(self.device).type, torch.float16, enabled=mixed)
            no_gradients = torch.no_grad() if on_gpu else torch.inference_mode()
            with moved(self.model, self.device), no_gradients, precision:
                return search()

        needed = search_bytes(self.model, self.half_weights)
        return run_on_devices(self.runtime.device, needed, search_on)

    def batches(self, sources: Sources, beams: int) -> Iterator[list[int]]:
        pieces = batch_pieces(self.model, self.device, self.half_weights)
        return sorted_batches(sources, pieces // beams)

    def padded(self, sources: Sources, on_the_left: bool = False) -> Any:
        index, end = self.dictionary.index, self.dictionary.eos()
        rows = [[*map(index, self.start + source), end] for source in sources]
        return self._matrix(rows, on_the_left)

    def _matrix(self, rows: list[list[int]], on_the_left: bool = False) -> Any:
        return batch_of(rows, self.dictionary.pad(), on_the_left).to(self.device)

    def pieces(self, tokens: list[int]) -> list[str]:
        return [self.dictionary[token] for token in tokens]


class TransformerDecoder(TorchDecoder):
    def _steps(self, rows: Any) -> Steps:
        model = self.model
        return steps_of(model.decoder, encode(model.encoder, rows), model.pointer, rows)

    def _guide(self, sources: Sources) -> Guide | None:
        return None

    def decode(self, sources: Sources) -> list[Segment]:
        return self.on_device(partial(self._search, sources))

    def _search(self, sources: Sources) -> list[Segment]:
        decoding = self.system.decoding
        search = BeamSearch(decoding.beam, decoding.length_penalty, banned=self.tags)
        outputs: dict[int, list[int]] = {}
        for batch in self.batches(sources, search.beam):
            rows = [sources[i] for i in batch]
            beams = search(self._steps(self.padded(rows, on_the_left=True)), self._guide(rows))
            outputs |= {i: beam[0].tokens for i, beam in zip(batch, beams, strict=True)}
        attention = dict(self._attention(sources, outputs))
        return [
            to_segment(source, self.pieces(outputs[i]), attention.get(i))
            for i, source in enumerate(sources)
        ]

    def _attention(
        self, sources: Sources, outputs: dict[int, list[int]]
    ) -> Iterator[tuple[int, Any]]:
        """Output × source, as far as there are unknowns. The search keeps no attention."""
        if self.system.decoding.unknowns != "attention":
            return
        unknown = self.dictionary.index(UNKNOWN)
        wanted = {i: _up_to_the_last(unknown, row) for i, row in outputs.items() if unknown in row}
        at_once = 1 if self.is_recurrent else ATTENTION_ROWS
        for batch in batches(sorted(wanted, key=lambda i: len(wanted[i])), at_once):
            rows = self.padded([sources[i] for i in batch])
            weights = attention_of(self.model, rows, self._matrix([wanted[i] for i in batch]))
            yield from zip(
                batch, weights[:, :, len(self.start) :].float().cpu().numpy(), strict=True
            )


def _up_to_the_last(token: int, tokens: list[int]) -> list[int]:
    return tokens[: len(tokens) - tokens[::-1].index(token)]


class GuidedDecoder(TransformerDecoder):
    def __init__(self, folder: Path, system: AnyNeural, runtime: Runtime) -> None:
        super().__init__(folder, system, runtime)
        self.lattices = Lattices(folder)

    def _guide(self, sources: Sources) -> Guide:
        lattices, decoding = [*map(self.lattices.of, sources)], self.system.decoding
        return LatticeGuide(lattices, self.dictionary, decoding.beam, decoding.guide, self.device)


class LstmDecoder(TransformerDecoder):
    is_recurrent = True

    def _steps(self, rows: Any) -> Steps:
        return lstm.LstmSteps(self.model.decoder, lstm.encode(self.model.encoder, rows))
