"""Whether a system's denoiser cleans its source, and whether its translator listens."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Literal

from noisymt.core.layout import DENOISED, SWAPPED
from noisymt.corpora.test_sets import whole_test
from noisymt.evaluation.significance import TestFamily
from noisymt.experiment.analyses import (
    Analysis,
    Call,
    Cell,
    ExperimentResults,
    Lines,
    Measures,
    Texts,
    View,
)
from noisymt.experiment.analyses.tables import ListedSystems, Marks
from noisymt.experiment.study import COPY_SOURCE, Study
from noisymt.metrics import count, quality_metrics
from noisymt.metrics.chrf import Chrf
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.cells import difference_entry
from noisymt.text.languages import Tokeniser

_NOISY, _DENOISED = "source-chrf-noisy", "source-chrf-denoised"
_COLUMNS = {
    "bleu": "BLEU",
    "bleu-swapped": "BLEU, swapped",
    _NOISY: "chrF of input",
    _DENOISED: "chrF, denoised",
}


def denoising(noisy: Lines, denoised: Lines, clean: Lines) -> Measures:
    """How near the clean source is to the noisy one, and to the denoised one."""
    texts = {_NOISY: noisy, _DENOISED: denoised}
    return {name: count(Chrf(), text, [clean]) for name, text in texts.items()}


def swapped(
    sources: Lines, outputs: Lines, references: Iterable[Lines], tokeniser: Tokeniser = "13a"
) -> Measures:
    """`outputs` were translated with the denoiser's states for other sentences."""
    metrics = quality_metrics(tokeniser)
    return {f"{m.name}-swapped": count(m, outputs, references, sources) for m in metrics}


def _is_corrected(study: Study, test: str) -> bool:
    return {"clean", "noisy"} <= study.columns(whole_test(test))


class DenoisedSource(Analysis):
    def measure(self, texts: Texts) -> Call | None:
        """The untranslated source stands for changing nothing, to test denoisers against."""
        denoisers = [name for name, s in texts.study.systems.items() if DENOISED in s.side_texts]
        is_measured = denoisers and texts.system in (*denoisers, COPY_SOURCE)
        if not (is_measured and _is_corrected(texts.study, texts.test)):
            return None
        denoised = texts.source() if texts.system == COPY_SOURCE else texts.output(DENOISED)
        return partial(denoising, texts.source(), denoised, texts.column("clean"))


class DenoiserTable(ListedSystems):
    kind: Literal["denoiser"]
    """Whether a multi-task system's denoiser cleans its source, and is used."""

    def shown_systems(self, view: View) -> list[str]:
        systems = super().shown_systems(view)
        return [name for name in systems if SWAPPED in view.study.system(name).side_texts]

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        if not (shown := self.shown_systems(view)) or set(self.systems) - set(shown):
            yield f"{key}.systems: this table is of `multitask` systems only."
        yield from super().validation_errors(key, view)

    def _corrected_tests(self, view: View) -> list[str]:
        return [test for test in self.shown_tests(view) if _is_corrected(view.study, test)]

    def cells(self, view: View) -> set[Cell]:
        return super().cells(view) | {(COPY_SOURCE, test) for test in self._corrected_tests(view)}

    def families(self, view: View) -> Iterator[TestFamily]:
        pairs = [(system, COPY_SOURCE) for system in self.shown_systems(view)]
        for test in self._corrected_tests(view):
            yield TestFamily(self.purpose(view), test, _DENOISED, pairs)

    def measure(self, texts: Texts) -> Call | None:
        if texts.system == COPY_SOURCE:
            return None
        given = texts.source(), texts.output(SWAPPED), texts.references()
        return partial(swapped, *given, texts.tokeniser)

    def table(self, results: ExperimentResults) -> Table:
        view, marks = results.view, Marks(results)
        headings = ["system", "test", *_COLUMNS.values(), "gain", "p"]
        table = Table(self.title, headings, [], text_columns=2)
        for system, test in product(self.shown_systems(view), self.shown_tests(view)):
            bleu, *others = (results.entry(system, test, metric) for metric in _COLUMNS)
            if not _is_corrected(view.study, test):
                others[1:] = [NONE, NONE]
            scores = [marks.marked(bleu, system, test), *others, *self._gain(results, system, test)]
            table.rows.append([system, view.study.label(test), *scores])
        table.notes.append(
            "Swapped: the translator is given the denoiser's states for another sentence of about "
            "the same length. chrF compares the noisy input, and the denoised source, with the "
            "clean source, where the test has both. The gain is their difference, in bold if a "
            "paired test finds it significant (p < 0.05, Holm-corrected over the systems). "
            "By sacreBLEU "
            f"({results.signatures(*_COLUMNS)}). {results.interval_note()}"
        )
        table.notes += marks.notes()
        return table

    def _gain(self, results: ExperimentResults, system: str, test: str) -> list[Entry]:
        """What denoising adds to the source's chrF, and its p-value."""
        of_test, purpose = results.of(test), self.purpose(results.view)
        tested = of_test.paired_test(system, COPY_SOURCE, _DENOISED, purpose) if of_test else None
        return [difference_entry(tested), Number(tested.p_holm, ".2g") if tested else NONE]
