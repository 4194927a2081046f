"""Every table by its name, and the jobs that write them."""

from pathlib import Path

from noisymt.experiment import tables as kinds
from noisymt.experiment.systems import Engine
from noisymt.report.ablation import ablation_table
from noisymt.report.behaviour import failure_table, span_table, unknown_table
from noisymt.report.claims import claim_table
from noisymt.report.corpora import corpus_table, noise_table
from noisymt.report.denoiser import denoiser_table
from noisymt.report.findings import Findings
from noisymt.report.formats import save
from noisymt.report.outputs import output_table
from noisymt.report.robustness import noise_kinds_table, noise_rates_table, noise_ratio_table
from noisymt.report.scores import score_table
from noisymt.report.table import Table
from noisymt.report.training import cost_table

_BUILT_IN = {
    "claims": claim_table,
    "failures": failure_table,
    "spans": span_table,
    "unknowns": unknown_table,
    "cost": cost_table,
}


def build_table(name: str, findings: Findings) -> Table:
    match spec := findings.experiment.tables.get(name):
        case None:
            return _BUILT_IN[name](findings)
        case kinds.CorpusTable():
            return corpus_table(spec, findings)
        case kinds.NoiseTable():
            return noise_table(spec, name, findings)
        case kinds.ScoreTable():
            return score_table(spec, findings)
        case kinds.OutputTable():
            return output_table(spec, findings)
        case kinds.DenoiserTable():
            return denoiser_table(spec, findings)
        case kinds.NoiseRatioTable():
            return noise_ratio_table(spec, findings)
        case kinds.NoiseKindsTable():
            return noise_kinds_table(spec, findings)
        case kinds.NoiseRatesTable():
            return noise_rates_table(spec, findings)
        case kinds.AblationTable():
            return ablation_table(spec, findings)


def write_table(
    experiment: Path,
    engine: Engine | None,
    target: str,
    results: Path,
    files: list[Path],
    tables: list[Path],
) -> None:
    """`tables` are one table's files, in each format."""
    table = build_table(tables[0].stem, Findings.read(experiment, engine, target, results, files))
    for file in tables:
        save(table, file)
