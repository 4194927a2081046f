"""Whether a system's denoiser cleans its source, and whether its translator listens."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import product
from typing import Literal

from noisymt.core.layout import DENOISED, SWAPPED
from noisymt.experiment.analyses import (
    Analysis,
    Call,
    ExperimentResults,
    Lines,
    Measures,
    Texts,
    View,
)
from noisymt.experiment.analyses.tables import ListedSystems, Marks
from noisymt.metrics import count, quality_metrics
from noisymt.metrics.chrf import Chrf
from noisymt.report import NONE, Table
from noisymt.text.languages import Tokeniser

_COLUMNS = {
    "bleu": "BLEU",
    "bleu-swapped": "BLEU, swapped",
    "source-chrf-noisy": "chrF of input",
    "source-chrf-denoised": "chrF, denoised",
}


def denoising(noisy: Lines, denoised: Lines, clean: Lines) -> Measures:
    """How near the clean source is to the noisy one, and to the denoised one."""
    texts = {"source-chrf-noisy": noisy, "source-chrf-denoised": denoised}
    return {name: count(Chrf(), text, [clean]) for name, text in texts.items()}


def swapped(
    sources: Lines, outputs: Lines, references: Iterable[Lines], tokeniser: Tokeniser = "13a"
) -> Measures:
    """`outputs` were translated with the denoiser's states for other sentences."""
    metrics = quality_metrics(tokeniser)
    return {f"{m.name}-swapped": count(m, outputs, references, sources) for m in metrics}


class DenoisedSource(Analysis):
    def measure(self, texts: Texts) -> Call | None:
        if DENOISED in texts.side_texts and {"clean", "noisy"} <= texts.study.columns(texts.test):
            return partial(denoising, texts.source(), texts.output(DENOISED), texts.column("clean"))
        return None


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

    def measure(self, texts: Texts) -> Call:
        given = texts.source(), texts.output(SWAPPED), texts.references()
        return partial(swapped, *given, texts.tokeniser)

    def table(self, results: ExperimentResults) -> Table:
        view, marks = results.view, Marks(results)
        table = Table(self.title, ["system", "test", *_COLUMNS.values()], [], text_columns=2)
        for system, test in product(self.shown_systems(view), self.shown_tests(view)):
            bleu, *others = (results.entry(system, test, metric) for metric in _COLUMNS)
            if not {"clean", "noisy"} <= view.study.columns(test):
                others[1:] = [NONE, NONE]
            label = view.study.label(test)
            table.rows.append([system, label, marks.marked(bleu, system, test), *others])
        table.notes.append(
            "Swapped: the translator is given the denoiser's states for another sentence of about "
            "the same length. chrF compares the noisy input, and the denoised source, with the "
            "clean source, where the test has both. By sacreBLEU "
            f"({results.signatures(*_COLUMNS)}). {results.interval_note()}"
        )
        table.notes += marks.notes()
        return table
