"""How much a translation changes, divided by how much its source changed."""

from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from noisymt.core.errors import InputError
from noisymt.core.settings import Names
from noisymt.corpora.test_sets import CLEAN
from noisymt.evaluation.catalogue import CONSISTENCY
from noisymt.experiment.analyses import Call, ExperimentResults, Lines, Measures, Texts
from noisymt.experiment.analyses.metric_names import label_for
from noisymt.experiment.analyses.published import Published
from noisymt.experiment.analyses.tables import OtherTextTable
from noisymt.metrics import Bleu, count
from noisymt.report import Table
from noisymt.text.languages import Languages, Tokeniser


def noise_ratio(
    test: str, noisy: Lines, clean: Lines, of_noisy: Lines, of_clean: Lines, languages: Languages
) -> Measures:
    if not (moved := _distance(noisy, clean, languages.source_tokeniser)):
        raise InputError(f"corpora.{test}: no noise ratio, as `noisy` is the same as `clean`.")
    ratio = _distance(of_noisy, of_clean, languages.target_tokeniser) / moved
    return {"noise-ratio": ratio}


def _distance(noisy: Lines, clean: Lines, tokeniser: Tokeniser) -> float:
    return round(100 - count(Bleu(tokeniser), noisy, [clean]).value(), 9)


class NoiseRatioTable(OtherTextTable):
    ending, lacks = CLEAN, "needs both a `clean` and a `noisy` column"

    kind: Literal["noise-ratio"]
    """The noise that each system adds."""
    tests: Annotated[list[str], Names("test")] = Field(min_length=1)
    """The tests to show. Each must have both `clean` and `noisy`."""
    published: Published | None = None
    """Adds a paper's figures."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {}

    def measure_translated(self, texts: Texts) -> Call:
        given = texts.source(), texts.column("clean"), texts.output(), texts.output(CLEAN)
        return partial(noise_ratio, texts.test, *given, texts.study.languages)

    def table(self, results: ExperimentResults) -> Table:
        systems = self.shown_systems(results.view)
        table = Table(self.title, ["system"], [[system] for system in systems])
        for test in self.tests:
            entries = [self.entry(results, s, test, "noise-ratio", ".2f") for s in systems]
            table.add_column(
                "noise ratio", label_for(results.study, test, CONSISTENCY), entries, main=True
            )
        table.notes.append(
            "How much the translation changes, divided by how much the source changed. Above 1, a "
            "system amplifies noise. Each change is 100 minus the BLEU of the noisy side against "
            "the corrected side. A system that ignores its input also scores low, so read this "
            "beside its BLEU."
        )
        if self.published:
            columns = {test: [(system, test, "tsnr") for system in systems] for test in self.tests}
            self.published.add_to(table, columns)
            table.notes.append("The paper gives no formula, so compare only the order of systems.")
        return table
