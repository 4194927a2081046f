"""A table of what a system gains or loses by each change to its settings."""

from noisymt.experiment.tables import AblationTable
from noisymt.metrics.significance import LEVEL
from noisymt.report.findings import Findings
from noisymt.report.scores import METRIC_NAMES, Marks, margin_note
from noisymt.report.table import Bold, Table


def ablation_table(spec: AblationTable, findings: Findings) -> Table:
    (whole, *changed), tests = findings.experiment.layout(spec)
    table = Table(spec.title, ["change"], [[f"none: {whole}"], *([name] for name in spec.changes)])
    marks = Marks(findings)

    def difference(system: str, test: str, metric: str) -> str:
        mean = findings.ranking([whole, system], test, metric)
        if len(mean) < 2:
            return findings.missing
        text, p = f"{mean[system] - mean[whole]:+z.1f}", findings.p_holm(test, metric, *mean)
        return Bold(text) if p is not None and p < LEVEL else text

    for metric in spec.metrics():
        for test in tests:
            own = findings.cell(whole, test, metric) + marks.mark(whole, test)
            cells = [own, *(difference(system, test, metric) for system in changed)]
            table.add_column(METRIC_NAMES[metric], findings.label(test), cells, metric == "bleu")
    table.notes.append(
        "The first row is the system's score, and each other row the difference that one change "
        "makes. A difference in bold is significant (approximate randomisation, Holm-corrected, "
        f"p < 0.05). {margin_note(findings)}"
    )
    table.notes += marks.notes()
    return table
