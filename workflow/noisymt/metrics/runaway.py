"""The share of outputs with runaway repetition."""

from collections.abc import Sequence

from noisymt.metrics import Ratio
from noisymt.text.repetition import runaway


class Runaway(Ratio):
    name, label, better = "runaway", "% runaway", "lower"
    needs_source, needs_references = True, False
    meaning = (
        "Runaway: the output repeats a word or phrase at least three times in a row, and twice "
        "more than the source repeats any; or characters at least ten times, and over twice as "
        "often as the source."
    )

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        return 100 * bool(runaway(source, output)), 1
