"""How long the output is beside the reference, in BLEU's tokens."""

from collections.abc import Sequence

from noisymt.metrics import Bleu, Ratio

SHORTENED_BELOW = 0.4  # Of the reference's length: the first paper's "60% shorter".


class LengthRatio(Ratio):
    name, label, better, style = "length-ratio", "length ratio", None, ".2f"
    meaning = "The length ratio is of all output tokens to all reference tokens."

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        """BLEU's statistics begin with the two lengths."""
        return Bleu(self.tokeniser).statistics(source, output, references)[:2]


class Shortened(Ratio):
    name, label, better = "shortened", "% shortened", "lower"
    meaning = f"Shortened: the output has under {SHORTENED_BELOW:.0%} of the reference's tokens."

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        length, wanted = LengthRatio(self.tokeniser).statistics(source, output, references)
        return 100 * (length < SHORTENED_BELOW * wanted), 1
