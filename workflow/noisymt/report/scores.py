"""A table of scores, with how sure each is."""

from collections.abc import Iterator

from noisymt.experiment.analysis import whole_test
from noisymt.experiment.tables import ScoreTable
from noisymt.metrics.scores import KEPT, MASKED
from noisymt.report.findings import Findings
from noisymt.report.published import add_published
from noisymt.report.table import NONE, Bold, Table

METRIC_NAMES = {
    "bleu": "BLEU",
    "bleu-intl": "BLEU (intl tokeniser)",
    "chrf": "chrF",
    MASKED: "masked BLEU",
    "length-ratio": "length ratio",
    "shortened": "% shortened",
    "runaway": "% runaway",
    "untranslated": "% untranslated",
}


class Marks:
    """Marks the scores of tests that a system may have learnt from, and explains the marks."""

    def __init__(self, findings: Findings) -> None:
        self.scores, self.tests = findings.scores, findings.experiment.tests
        self.overlaps: list[str] = []
        self.unchecked = self.guided = False

    def mark(self, system: str, test: str) -> str:
        if "bleu" not in self.scores.get((system, test), {}):
            return ""
        guided = system in self.tests[whole_test(test)].guided
        self.guided |= guided
        return self._overlap(system, test) + " §" * guided

    def _overlap(self, system: str, test: str) -> str:
        overlap = self.scores[system, test].get("overlap")
        if overlap is None:
            self.unchecked = True
            return " ‡"
        if overlap.value:
            self.overlaps.append(f"{overlap.value:,.0f} of {test} for {system}")
        return " †" if overlap.value else ""

    def notes(self) -> Iterator[str]:
        if self.overlaps:
            counts = "; ".join(self.overlaps)
            yield f"† Test lines also in the training or development data: {counts}."
        if self.unchecked:
            yield "‡ Trained on data that we do not have, which may hold the test."
        if self.guided:
            yield "§ Its options were chosen by their scores on this text, which flatters it."


def score_table(spec: ScoreTable, findings: Findings) -> Table:
    experiment = findings.experiment
    systems, tests = experiment.layout(spec)
    engines = {name: system.engine_name for name, system in experiment.systems.items()}
    rows = [[system, engines.get(system, NONE)] for system in systems]
    table = Table(spec.title, ["system", "engine"], rows, text_columns=2)
    marks, metrics = Marks(findings), spec.metrics()
    for metric in metrics:
        main = metric == metrics[0]
        for test in tests:
            leaders = findings.leaders(systems, test, metric)
            cells = {
                s: findings.cell(s, test, metric) + (marks.mark(s, test) if main else "")
                for s in systems
            }
            column = [Bold(text) if s in leaders else text for s, text in cells.items()]
            name = METRIC_NAMES[metric.removesuffix(KEPT)]
            table.add_column(name, findings.label(test), column, main)

    note = f"{METRIC_NAMES[spec.metric]} by sacreBLEU ({signatures(findings, metrics[0])}). "
    if MASKED in metrics:
        note += "Masked BLEU is BLEU without links, handles, hashtags and emoji. "
    table.notes.append(f"{note}copy-source is the source, untranslated. {margin_note(findings)}")
    table.notes.append(
        "Bold marks the best of our systems, and those not significantly worse (approximate "
        "randomisation, Holm-corrected, p < 0.05)."
        if findings.comparisons
        else "Differences have not been tested for significance."
    )
    table.notes += marks.notes()
    if spec.published:
        others = spec.published.others
        rows += [[other, *[NONE] * (len(table.header) - 1)] for other in others]
        metric = spec.metric.removesuffix("-intl")
        columns = {test: [(s, test, metric) for s in [*systems, *others]] for test in tests}
        add_published(table, spec.published, columns)
    return table


def signatures(findings: Findings, *metrics: str) -> str:
    found = {cell[m].signature for cell in findings.scores.values() for m in metrics if m in cell}
    return "; ".join(sorted(found))


def margin_note(findings: Findings) -> str:
    if (seeds := findings.experiment.seeds) > 1:
        return (
            f"A trained system's figure is the mean of {seeds} seeds, and sd is their standard "
            "deviation. ± is the mean half-width of the 95% intervals over the test sample."
        )
    return "± is a 95% interval. With one training seed, it covers the test sample only."
