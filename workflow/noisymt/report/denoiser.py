"""Whether a multi-task system's denoiser cleans its source, and whether its translator listens."""

from noisymt.experiment.tables import DenoiserTable
from noisymt.metrics.evaluate import DENOISED, UNDENOISED
from noisymt.metrics.scores import SWAPPED
from noisymt.report.findings import Findings
from noisymt.report.scores import Marks, margin_note, signatures
from noisymt.report.table import NONE, Table

_COLUMNS = {
    "bleu": "BLEU",
    "bleu" + SWAPPED: "BLEU, swapped",
    UNDENOISED: "chrF of input",
    DENOISED: "chrF, denoised",
}


def denoiser_table(spec: DenoiserTable, findings: Findings) -> Table:
    systems, tests = findings.experiment.layout(spec)
    table = Table(spec.title, ["system", "test", *_COLUMNS.values()], [], text_columns=2)
    marks = Marks(findings)
    for system in systems:
        for test in tests:
            own, swapped, *sources = (findings.cell(system, test, metric) for metric in _COLUMNS)
            if not {"clean", "noisy"} <= findings.experiment.columns(test):
                sources = [NONE, NONE]
            own += marks.mark(system, test)
            table.rows.append([system, findings.label(test), own, swapped, *sources])
    table.notes.append(
        "Swapped: the translator is given the denoiser's states for another sentence of about the "
        "same length. chrF compares the noisy input, and the denoised source, with the clean "
        f"source, where the test has both. By sacreBLEU ({signatures(findings, *_COLUMNS)}). "
        + margin_note(findings)
    )
    table.notes += marks.notes()
    return table
