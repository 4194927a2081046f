"""Whether a multi-task system's denoiser cleans its source, and whether its translator listens."""

from noisymt.experiment.schema import Experiment
from noisymt.experiment.tables import DenoiserTable
from noisymt.metrics.evaluate import DENOISED, SWAPPED, UNDENOISED
from noisymt.report.table import NONE, Findings, OverlapMarks, Table, corpus_label

_COLUMNS = {
    "bleu": "BLEU",
    "bleu" + SWAPPED: "BLEU, swapped",
    UNDENOISED: "chrF of input",
    DENOISED: "chrF, denoised",
}


def denoiser_table(experiment: Experiment, spec: DenoiserTable, findings: Findings) -> Table:
    systems, tests = experiment.layout(spec)
    table = Table(spec.title, ["system", "test", *_COLUMNS.values()], [], text_columns=2)
    signatures, marks = set(), OverlapMarks(findings.scores)
    for system in systems:
        for test in tests:
            cell = findings.scores.get((system, test), {})
            has_clean_twin = {"clean", "noisy"} <= experiment.columns(test)
            row = [system, corpus_label(experiment, test)]
            for metric in _COLUMNS:
                if metric in cell:
                    signatures.add(cell[metric].signature)
                    mark = marks.mark(system, test) if metric == "bleu" else ""
                    row.append(f"{cell[metric].value:.1f}{mark}")
                else:
                    row.append(findings.missing if has_clean_twin or "bleu" in metric else NONE)
            table.rows.append(row)
    table.notes.append(
        "Swapped: the translator is given the denoiser's states for another sentence of about the "
        "same length. chrF compares the noisy input, and the denoised source, with the clean "
        f"source, where the test has both. By sacreBLEU ({'; '.join(sorted(signatures))})."
    )
    table.notes += marks.notes()
    return table
