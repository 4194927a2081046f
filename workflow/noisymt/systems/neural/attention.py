"""Where a trained model looked while it wrote a translation."""

from pathlib import Path
from typing import Any, cast

import torch

from noisymt.robust.drafts import Draft, Segment
from noisymt.systems.folder import read_manifest
from noisymt.systems.neural.data import indices
from noisymt.systems.neural.forcing import attention_of, force
from noisymt.systems.neural.settings import Neural
from noisymt.systems.neural.transformer import encode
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

        model, source, output = self.model, row(self.start + part.source), row(part.output)
        if part.denoised:
            noisy = encode(model.encoder, source)
            clean, _ = force(model.denoiser, row(part.denoised.output), noisy)
            _, attention = force(model.translator, output, noisy, clean)
        else:
            attention = attention_of(model, source, output)
        return attention[0, :, len(self.start) :]
