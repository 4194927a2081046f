"""Beam search with a trained neural system."""

from collections import defaultdict
from pathlib import Path
from typing import Any

import torch

from noisymt.experiment.systems import Seq2Seq, Transformer
from noisymt.subwords.pieces import UNKNOWN
from noisymt.subwords.vocabulary import DICTIONARY
from noisymt.systems import folder as layout
from noisymt.systems.drafts import Segment
from noisymt.systems.neural.options import configuration, model_options, use_gpu
from noisymt.systems.neural.train import WEIGHTS
from noisymt.text import batches

# isort: split
from fairseq.data import Dictionary
from fairseq.sequence_generator import SequenceGenerator
from fairseq.tasks.translation import TranslationTask

BATCH_PIECES = 1000


class Decoder:
    def __init__(self, folder: Path, system: Seq2Seq | Transformer, device: str) -> None:
        self.dictionary = Dictionary.load(str(folder / layout.VOCABULARY / DICTIONARY))
        self.device = "cuda" if use_gpu(device) else "cpu"
        cfg = configuration("unused", model_options(system.model))
        model = TranslationTask(cfg.task, self.dictionary, self.dictionary).build_model(cfg.model)
        model.load_state_dict(torch.load(folder / layout.MODEL / WEIGHTS, weights_only=True))
        self.generator = SequenceGenerator(
            [model.to(self.device).eval()],
            self.dictionary,
            beam_size=system.decoding.beam,
            max_len_a=2,
            max_len_b=10,
        )

    def decode(self, sources: list[list[str]]) -> list[Segment]:
        # A batch holds one length only: then no output depends on its neighbours' padding.
        by_length = defaultdict(list)
        for position, source in enumerate(sources):
            by_length[len(source)].append(position)
        found: dict[int, Segment] = {}
        for length, positions in by_length.items():
            for batch in batches(positions, BATCH_PIECES // length):
                found.update(zip(batch, self._search([sources[i] for i in batch]), strict=True))
        return [found[position] for position in range(len(sources))]

    def _search(self, sources: list[list[str]]) -> list[Segment]:
        rows = [[*map(self.dictionary.index, source), self.dictionary.eos()] for source in sources]
        batch = {
            "src_tokens": torch.tensor(rows, device=self.device),
            "src_lengths": torch.tensor([len(row) for row in rows], device=self.device),
        }
        beams = self.generator.generate([], {"net_input": batch})
        return [self._segment(source, beam[0]) for source, beam in zip(sources, beams, strict=True)]

    def _segment(self, source: list[str], hypothesis: dict[str, Any]) -> Segment:
        # Attention is source × output; the last row and column are the end marks.
        attended = hypothesis["attention"][:-1, :-1].argmax(dim=0).tolist()
        output, links = [], []
        for index, position in zip(hypothesis["tokens"][:-1].tolist(), attended, strict=True):
            if index != self.dictionary.bos():
                output.append(self.dictionary[index])
                if output[-1] == UNKNOWN:
                    links.append((position, len(output) - 1))
        return Segment(source, output, links)
