"""fairseq's own beam search, which runs a model of any architecture."""

from typing import Any

import torch

from noisymt.systems.neural.data import indices
from noisymt.systems.neural.device import moved, run_on_devices
from noisymt.systems.neural.memory import STOCK_SEARCH, batch_pieces, search_bytes
from noisymt.systems.neural.output import Sources, batches_of_one_length, to_segment

# isort: split
from fairseq.sequence_generator import SequenceGenerator


class Generator:
    def __init__(self, model: Any, beam: int, device: str) -> None:
        self.reads, self.writes = model.encoder.dictionary, model.decoder.dictionary
        self.device, self.beam = device, beam
        self.generator = SequenceGenerator(
            [model.eval()], self.writes, beam_size=beam, max_len_a=2, max_len_b=10
        )

    def outputs(self, sources: Sources) -> list[list[str]]:
        def search_on(devices: list[str]) -> list[list[str]]:
            with moved(self.generator, devices[0]):
                return self._search(sources, devices[0])

        return run_on_devices(self.device, search_bytes(self.generator), search_on)

    def _search(self, sources: Sources, device: str) -> list[list[str]]:
        outputs: dict[int, list[str]] = {}
        pieces = batch_pieces(self.generator, device) // self.beam // STOCK_SEARCH
        for batch in batches_of_one_length(sources, pieces):
            rows = torch.stack([indices(self.reads, sources[i]) for i in batch]).to(device)
            given = {"src_tokens": rows, "src_lengths": rows.new_full([len(rows)], rows.size(1))}
            beams = self.generator.generate([], {"net_input": given})
            for i, (best, *_) in zip(batch, beams, strict=True):
                written = [self.writes[token] for token in best["tokens"].tolist()]
                outputs[i] = to_segment(sources[i], written).output
        return [outputs[i] for i in range(len(sources))]
