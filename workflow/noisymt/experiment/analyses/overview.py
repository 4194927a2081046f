"""Which system is best on each test, and what copying the source scores."""

from collections.abc import Iterator

from noisymt.evaluation.results import MASKED, Results
from noisymt.experiment.analyses import Analysis, ExperimentResults
from noisymt.experiment.analyses.comparison import RANKING
from noisymt.experiment.analyses.tables import Marks
from noisymt.experiment.study import COPY_SOURCE
from noisymt.report.comparison.findings import best, faults
from noisymt.report.page import SCORES, Finding


class Overview(Analysis):
    def findings(self, results: ExperimentResults) -> Iterator[str]:
        blind = [test for test in results.by_test.values() if test.is_blind]
        for test in results.by_test.values():
            yield from (Finding.of(text, SCORES.anchor) for text in faults(test))
        for test in [*results.compared, *blind]:
            for text in best(test):
                if Marks(results).of(next(iter(test.ranking(test.metrics[0]))), test.test):
                    text += " It may have been trained or tuned on some of this test."
                yield Finding.of(text, SCORES.anchor if test.is_blind else RANKING)
        if results.compared and (text := _copying(results.compared[0])):
            yield Finding.of(text, SCORES.anchor)


def _copying(results: Results) -> str:
    bleu = results.ranking("bleu")
    copied, masked = (results.score(COPY_SOURCE, metric) for metric in ("bleu", MASKED))
    if not (copied and masked and bleu):
        return ""
    text = (
        f"Copying {results.test} untranslated scores {copied.value:.1f}, or {masked.value:.1f} "
        "without its links, handles, emoji and the like."
    )
    if len(bleu) == 1:
        return text
    if below := sum(value < copied.value for value in bleu.values()):
        return f"{text} It beats {below} of the {len(bleu)} systems."
    *_, last = bleu
    return f"{text} The weakest system, {last}, scores {bleu[last]:.1f}."
