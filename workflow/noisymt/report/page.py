"""report.html: the declared tables, then what a reader needs in order to trust them."""

from collections import Counter
from pathlib import Path

from noisymt.corpora.store import RECORD
from noisymt.experiment.load import load_experiment
from noisymt.experiment.schema import Experiment
from noisymt.experiment.systems import Engine
from noisymt.report.formats import render
from noisymt.report.table import NONE, Findings, Table, corpus_label
from noisymt.report.tables import build_table
from noisymt.systems.unknowns import OUTCOMES
from noisymt.text import read_json, write_lines


def write_page(
    experiment: Path,
    engine: Engine | None,
    tables: list[str],
    scores: Path,
    statistics: list[Path],
    corpora: list[Path],
    translations: list[Path],
    prepared: list[Path],
    missing: str,
    page: Path,
) -> None:
    """`prepared` holds each system's SYSTEM/train folder; `missing` fills cells with no score."""
    declared = load_experiment(experiment, engine)
    findings = Findings.read([scores], statistics, corpora, translations)
    findings.missing = missing
    built = [build_table(declared, name, findings) for name in tables]
    built += [_systems(declared, findings), _dropped(declared, corpora, prepared)]
    used = [name for corpus in corpora for name in declared.corpora[corpus.name].sources()]
    systems = [("systems", name) for name, _ in findings.scores if name in declared.systems]
    models = [declared.systems[n] for part, n in declared.lineage(systems) if part == "systems"]
    used += [m.model.archive for m in models if m.kind == "pretrained" and m.model.archive]
    html = render(
        "report.html",
        name=experiment.stem,
        experiment=declared,
        synthetic=any(declared.is_synthetic(corpus.name) for corpus in corpora),
        tables=[table for table in built if table.rows],
        credits=sorted({declared.sources[name].credit for name in used} - {""}),
    )
    write_lines(page, [html])


def _systems(experiment: Experiment, findings: Findings) -> Table:
    metrics = ["overlap", "unknowns", *(f"unknowns-{outcome}" for outcome in OUTCOMES)]
    rows = [
        [
            system,
            corpus_label(experiment, test),
            experiment.systems[system].decoding.unknowns,
            *(f"{cell[metric].value:,.0f}" if metric in cell else NONE for metric in metrics),
        ]
        for (system, test), cell in findings.scores.items()
        if system in experiment.systems
    ]
    notes = [
        "Overlap counts test lines whose source or reference is in the system's training or "
        "development data. An unknown token takes the source token that it is linked to; or else, "
        "as a fallback, the next one that the system could not read; or else it is dropped."
    ]
    header = ["system", "test", "linked by", "overlap", "unknowns", *OUTCOMES]
    return Table("Overlap and unknown tokens", header, rows, text_columns=3, notes=notes)


def _dropped(experiment: Experiment, corpora: list[Path], prepared: list[Path]) -> Table:
    stages = {corpus_label(experiment, corpus.name): corpus for corpus in corpora}
    stages |= {f"training pairs of {folder.parent.name}": folder for folder in prepared}
    rows = []
    for stage, folder in stages.items():
        record = read_json(folder / RECORD)
        dropped = Counter(record["dropped"])
        reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.most_common())
        rows.append([stage, reasons, f"{dropped.total():,}", f"{record['kept']:,}"])
    header = ["data", "reasons", "dropped", "kept"]
    return Table("Rows dropped, and why", header, rows, text_columns=2)
