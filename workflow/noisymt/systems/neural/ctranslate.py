"""Translating pieces with a Transformer on a CPU, by CTranslate2 and without importing torch."""

from pathlib import Path
from typing import Any

import ctranslate2

from noisymt.core import layout
from noisymt.robust.drafts import Segment
from noisymt.subwords import UNKNOWN, tag_piece
from noisymt.systems.base import Runtime
from noisymt.systems.gpus import wants_a_gpu
from noisymt.systems.neural.output import (
    END,
    Sources,
    batches_of_one_length,
    longest_output,
    to_segment,
)
from noisymt.systems.neural.settings import read_tags
from noisymt.systems.transformer import Transformer

BATCH_PIECES = 5000  # Over all beams.


def fastest_decoder(folder: Path, system: Transformer, runtime: Runtime) -> Any:
    """A GPU is left to torch, because CTranslate2 needs CUDA libraries of its own."""
    if wants_a_gpu(runtime.device) or not ctranslate2.contains_model(str(folder / layout.MODEL)):
        from noisymt.systems.neural.decoder import TransformerDecoder

        return TransformerDecoder(folder, system, runtime)
    return CpuDecoder(folder, system)


class CpuDecoder:
    def __init__(self, folder: Path, system: Transformer) -> None:
        precision = "int8" if system.decoding.precision == "int8" else "float32"
        self.translator = ctranslate2.Translator(str(folder / layout.MODEL), compute_type=precision)
        self.start = system.start_pieces()
        self.tags = [[tag_piece(tag)] for tag in read_tags(folder / layout.MODEL)]
        self.beam, self.links = system.decoding.beam, system.decoding.unknowns == "attention"
        self.length_penalty = system.decoding.length_penalty

    def decode(self, sources: Sources) -> list[Segment]:
        segments: dict[int, Segment] = {}
        for batch in batches_of_one_length(sources, BATCH_PIECES // self.beam):
            segments.update(zip(batch, self._search([sources[i] for i in batch]), strict=True))
        return [segments[i] for i in range(len(sources))]

    def _search(self, sources: Sources) -> list[Segment]:
        rows = [self.start + source for source in sources]
        results = self.translator.translate_batch(
            rows,
            beam_size=self.beam,
            num_hypotheses=self.beam,
            length_penalty=self.length_penalty,
            max_decoding_length=longest_output(len(rows[0]) + 1),
            suppress_sequences=self.tags,
            return_end_token=True,
        )
        outputs = [
            self._best(r, result.hypotheses) for r, result in zip(rows, results, strict=True)
        ]
        return [
            to_segment(source, output, self._attention(row, output))
            for source, row, output in zip(sources, rows, outputs, strict=True)
        ]

    def _attention(self, row: list[str], output: list[str]) -> list[list[float]] | None:
        """Forces the output, as CTranslate2's batched search mixes up the attention of rows."""
        if UNKNOWN not in output or not self.links:
            return None
        [forced] = self.translator.translate_batch(
            [row], [output], beam_size=1, max_decoding_length=len(output), return_attention=True
        )
        return [weights[len(self.start) :] for weights in forced.attention[0]]

    def _best(self, row: list[str], hypotheses: list[list[str]]) -> list[str]:
        """Ranks as fairseq does, which scores an end mark even after an output that was cut."""
        outputs = [[piece for piece in hypothesis if piece != END] for hypothesis in hypotheses]
        if hypotheses[0][-1] == END:
            return outputs[0]
        forced = self.translator.score_batch([row] * len(outputs), outputs)
        log_probs = [result.log_probs for result in forced]
        means = [sum(tokens) / len(tokens) ** self.length_penalty for tokens in log_probs]
        return outputs[means.index(max(means))]
