from collections.abc import Sequence

from noisymt.metrics import Metric


class WrongLines(Metric):
    name, label, better = "wrong-lines", "% wrong lines", "lower"

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        return output not in references, 1

    def score(self, totals: Sequence[float]) -> float:
        return 100 * totals[0] / totals[1]
