"""Every metric for every system and test, and which system is best."""

from collections.abc import Iterable, Iterator
from functools import partial

import pandas as pd

from noisymt.experiment.analyses import (
    Analysis,
    Call,
    Contest,
    Lines,
    Results,
    Texts,
    View,
    score_rows,
)
from noisymt.experiment.analyses.examination import RANKING
from noisymt.experiment.analyses.tables import Marks
from noisymt.experiment.study import COPY_SOURCE
from noisymt.metrics import count_all, metrics
from noisymt.metrics.inputs import warn_if_unspaced
from noisymt.report.page import SCORES, Finding
from noisymt.report.wording import listed
from noisymt.text.language_names import code_of
from noisymt.text.languages import Tokeniser


def all_metrics(
    sources: Lines,
    outputs: Lines,
    references: Iterable[Lines],
    tokeniser: Tokeniser = "13a",
    language: str = "",
) -> pd.DataFrame:
    """With no references, it gives the metrics that need none."""
    given, written, *wanted = map(list, (sources, outputs, *references))
    for reference in wanted[:1]:
        warn_if_unspaced(reference, tokeniser)
    usable = [
        m(tokeniser, language) for m in metrics().values() if wanted or not m.needs_references
    ]
    return score_rows(*count_all(usable, [written], wanted, given))


class Overview(Analysis):
    def score(self, texts: Texts) -> Call:
        given = texts.source(), texts.output(), texts.references()
        return partial(all_metrics, *given, texts.tokeniser, code_of(texts.study.languages.target))

    def contests(self, view: View) -> Iterator[Contest]:
        return (Contest(test, "bleu", view.systems) for test in view.study.tests)

    def findings(self, results: Results) -> Iterator[str]:
        study = results.study
        tests = sorted(results.tests, key=lambda test: "noisy" not in study.columns(test))
        for test in tests + [name for name, own in study.tests.items() if own.blind]:
            table = SCORES.anchor if study.tests[test].blind or study.seeds > 1 else RANKING
            yield from (Finding.of(text, table) for text in _best(results, test))
        for test in tests[:1]:
            copying = _copying(results, results.systems_on(test), test)
            yield from (Finding.of(text, SCORES.anchor) for text in copying)


def _best(results: Results, test: str) -> Iterator[str]:
    for best in list(ranked := results.ranking(results.systems, test, "bleu"))[:1]:
        sentence = f"On {results.study.label(test)}, {best} has the highest BLEU"
        sentence += f", {results.entry(best, test, 'bleu')}"
        if tied := results.leaders(Contest(test, "bleu", results.systems))[1:]:
            sentence += f"; {listed(tied)} {'are' if tied[1:] else 'is'} not significantly behind"
        elif not results.comparisons.empty and len(ranked) > 1:
            sentence += ", significantly ahead of the others"
        if Marks(results).of(best, test):
            sentence += ". It may have been trained or tuned on some of this test"
        yield f"{sentence}."


def _copying(results: Results, systems: list[str], test: str) -> Iterator[str]:
    bleu = results.ranking(systems, test, "bleu")
    if (copied := bleu.pop(COPY_SOURCE, None)) is not None and len(bleu) > 1:
        masked, last = results.value(COPY_SOURCE, test, "bleu-masked"), list(bleu)[-1]
        below = sum(value < copied for value in bleu.values())
        yield (
            f"Copying {test} untranslated scores {copied:.1f}, or {masked:.1f} without its "
            "links, handles, emoji and the like. "
        ) + (
            f"It beats {below} of the {len(bleu)} systems."
            if below
            else f"The weakest system, {last}, scores {bleu[last]:.1f}."
        )
