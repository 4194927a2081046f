"""fairseq's beam search, for models with one decoder."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import torch

from noisymt.experiment.systems import Seq2Seq, Transformer
from noisymt.subwords.pieces import UNKNOWN, is_tag, tag_piece
from noisymt.systems.drafts import Segment
from noisymt.systems.neural.data import indices
from noisymt.systems.neural.device import torch_device
from noisymt.systems.neural.weights import load_model
from noisymt.text import batches

# isort: split
from fairseq.sequence_generator import SequenceGenerator

BATCH_PIECES = 5000  # Over all beams.


class BeamSearch:
    def __init__(self, model: Any, beam: int, device: str, tag: str | None = None) -> None:
        self.reads, self.writes = model.encoder.dictionary, model.decoder.dictionary
        self.device = torch_device(device)
        self.start = [tag_piece(tag)] if tag else []
        self.batch_pieces = BATCH_PIECES // beam
        self.generator = SequenceGenerator(
            [model.to(self.device).eval()], self.writes, beam_size=beam, max_len_a=2, max_len_b=10
        )

    def decode(self, sources: list[list[str]]) -> list[Segment]:
        # A batch holds one length only: then no output depends on its neighbours' padding.
        by_length = defaultdict(list)
        for position, source in enumerate(sources):
            by_length[len(source)].append(position)
        found: dict[int, Segment] = {}
        for length, positions in by_length.items():
            for batch in batches(positions, max(1, self.batch_pieces // length)):
                found.update(zip(batch, self._search([sources[i] for i in batch]), strict=True))
        return [found[position] for position in range(len(sources))]

    def _search(self, sources: list[list[str]]) -> list[Segment]:
        rows = torch.stack([indices(self.reads, self.start + source) for source in sources])
        batch = {
            "src_tokens": rows.to(self.device),
            "src_lengths": torch.tensor([len(row) for row in rows], device=self.device),
        }
        best = [beam[0] for beam in self.generator.generate([], {"net_input": batch})]
        return [
            to_segment(
                source, h["tokens"].tolist(), h["attention"].T[:, len(self.start) :], self.writes
            )
            for source, h in zip(sources, best, strict=True)
        ]


class Decoder(BeamSearch):
    def __init__(self, folder: Path, system: Seq2Seq | Transformer, device: str) -> None:
        super().__init__(load_model(folder, system), system.decoding.beam, device, system.tag)


def to_segment(source: list[str], tokens: list[int], attention: Any, dictionary: Any) -> Segment:
    """`tokens` close with the end mark. `attention` is output × source, and may run past both."""
    attended = attention[:, : len(source)].argmax(dim=1).tolist()
    output, links = [], []
    for index, position in zip(tokens[:-1], attended, strict=False):
        if index != dictionary.bos() and not is_tag(dictionary[index]):
            output.append(dictionary[index])
            if output[-1] == UNKNOWN:
                links.append((position, len(output) - 1))
    return Segment(source, output, links)
