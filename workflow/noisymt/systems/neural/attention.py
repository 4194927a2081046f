"""Where a trained model looked while it wrote a translation."""

from pathlib import Path
from typing import Any, cast

import torch

from noisymt.robust.drafts import Draft, Segment
from noisymt.systems.folder import read_manifest
from noisymt.systems.neural.batches import previous_tokens
from noisymt.systems.neural.data import indices
from noisymt.systems.neural.settings import Neural
from noisymt.systems.neural.weights import load_model


class AttentionReader:
    """Reads attention by teacher forcing, which gives the weights that the search had."""

    def __init__(self, folder: Path) -> None:
        system = cast(Neural, read_manifest(folder).system)
        self.model = load_model(folder, system)
        self.start = system.start_pieces()

    @torch.no_grad()  # type: ignore[untyped-decorator]
    def weights(self, draft: Draft) -> list[list[float]]:
        """Output × source. Each part of the line has an end mark on both sides."""
        matrix: list[list[float]] = torch.block_diag(*map(self._of_part, draft)).tolist()
        return matrix

    def _of_part(self, part: Segment) -> Any:
        def row(pieces: list[str]) -> Any:
            return indices(self.model.encoder.dictionary, pieces)[None]

        source, output = row(self.start + part.source), row(part.output)
        if part.denoised:
            noisy = self.model.encode(source)
            clean, _ = self.model.denoise(noisy, row(part.denoised.output))
            attention = self.model.translate(noisy, clean, output)[1][0]
        else:
            attention = attention_of(self.model, source, output)[0]
        return attention[:, len(self.start) :]


def attention_of(model: Any, source: Any, output: Any) -> Any:
    """Rows × output × source, for a model with one decoder. Both are padded on the right."""
    dictionary = model.encoder.dictionary
    lengths = source.ne(dictionary.pad()).sum(dim=1)
    _, extra = model(source, lengths, previous_tokens(output, dictionary))
    return extra["attn"][0] if isinstance(extra, dict) else extra
