"""How long the output is beside the reference, in BLEU's tokens."""

from typing import Any

from numpy.typing import NDArray

from noisymt.metrics import Block, InBlocks, Ratio
from noisymt.metrics.bleu import bleu_rows


class LengthRatio(Ratio, InBlocks):
    name, label, better, style = "length-ratio", "length ratio", None, ".2f"
    meaning = "The length ratio is of all output tokens to all reference tokens."

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        return bleu_rows(self.tokeniser, outputs, references)[:, :2]
