"""How long the output is beside the reference, in BLEU's tokens."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from noisymt.metrics import Block, InBlocks, Ratio
from noisymt.metrics.bleu import bleu_rows
from noisymt.text.remarks import remark_in

SHORTENED_BELOW = 0.4  # Of the reference's length: the first paper's "60% shorter".


class LengthRatio(Ratio, InBlocks):
    name, label, better, style = "length-ratio", "length ratio", None, ".2f"
    meaning = "The length ratio is of all output tokens to all reference tokens."

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        return bleu_rows(self.tokeniser, outputs, references)[:, :2]


class Shortened(Ratio, InBlocks):
    name, label, better = "shortened", "% shortened", "lower"
    meaning = (
        f"Shortened: the output has under {SHORTENED_BELOW:.0%} of the reference's tokens, and is "
        "no refusal."
    )

    def rows(self, sources: Block, outputs: Block, references: tuple[Block, ...]) -> NDArray[Any]:
        length, wanted = bleu_rows(self.tokeniser, outputs, references)[:, :2].T
        is_short = length < SHORTENED_BELOW * wanted
        for at in np.flatnonzero(is_short):
            remark = remark_in(sources[at], outputs[at], [lines[at] for lines in references])
            is_short[at] = not (remark and remark.is_refusal)
        return np.column_stack([100 * is_short, np.ones_like(length)])
