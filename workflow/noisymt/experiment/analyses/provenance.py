"""What a reader needs in order to trust a report, or to repeat it."""

from collections import Counter, defaultdict
from pathlib import Path

from noisymt.core.layout import MANIFEST
from noisymt.core.lines import checksum, read_json, read_lines
from noisymt.core.paths import ROOT
from noisymt.corpora.store import RECORD
from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.experiment.study import Node
from noisymt.report import NONE, PROVENANCE, Entry, Number, Table, render
from noisymt.report.provenance import versions, versions_table
from noisymt.systems.base import Runnable

LIBRARIES = (
    "noisymt",
    "snakemake",
    "sacrebleu",
    "scipy",
    "sentencepiece",
    "torch",
    "ctranslate2",
    "sil-thot",
)


class Provenance(Analysis):
    section = PROVENANCE

    def reads(self, view: View) -> list[Path]:
        study, layout, roots = view.study, view.layout, _roots(view)
        scored = [s for sort, name in roots if sort == "system" for s in study.cascade(name)]
        borrowers = study.borrowers()
        trained = [s for s in study.lineage(roots, "system") if s not in borrowers]
        return [
            view.reports.results,
            *map(layout.corpus, study.lineage(roots, "corpus")),
            *(layout.work(s, "train") for s in trained if study.systems[s].filters_its_data),
            *(layout.manifest(s) for s in scored if isinstance(study.system(s), Runnable)),
        ]

    def html(self, results: ExperimentResults) -> str:
        tables = [_signatures(results), _sources(results), _manifests(results), _dropped(results)]
        used = versions_table(software())
        used.notes.append(
            "When this page was written. A system may have been trained earlier, by other versions."
        )
        return render("provenance.html", tables=tables, software=used)


def _roots(view: View) -> list[Node]:
    """The systems and the corpora that the report shows."""
    cells = view.with_replicas(view.cells)
    corpora = [name for analysis in view.analyses for name in analysis.named("corpus")]
    nodes = [("corpus", name) for name in [*(test for _, test in cells), *corpora]]
    own = [system for analysis in view.analyses for system in analysis.own_systems(view)]
    systems = [*(system for system, _ in cells), *own]
    return list(dict.fromkeys(nodes + [("system", system) for system in systems]))


def software() -> dict[str, str]:
    [fairseq] = [s for s in read_lines(ROOT / "envs/fairseq.txt") if s.startswith("fairseq==")]
    installed = versions(LIBRARIES)
    return installed | ({"fairseq": fairseq.partition("==")[2]} if "torch" in installed else {})


def _signatures(results: ExperimentResults) -> Table:
    metrics: dict[str, dict[str, None]] = defaultdict(dict)
    for row in (row for test in results.by_test.values() for row in test.rows.scores):
        if row.signature:
            metrics[row.signature][row.metric] = None
    rows: list[list[Entry]] = [[", ".join(names), key] for key, names in metrics.items()]
    return Table("Signatures", ["metrics", "signature"], rows, text_columns=2)


def _sources(results: ExperimentResults) -> Table:
    header = ["source", "file", "credit", "checksum"]
    table = Table("Sources, credits and checksums", header, [], text_columns=4)
    for name in results.study.lineage(_roots(results.view), "source"):
        source = results.study.sources[name]
        seen = results.layout.seen(results.layout.download(name, source.file_name))
        known = source.checksum or (
            ("sha256", read_json(seen)["sha256"]) if seen.exists() else [NONE]
        )
        table.rows.append([name, source.file_name, source.credit, " ".join(known)])
    return table


def _manifests(results: ExperimentResults) -> Table:
    files = {name: results.layout.manifest(name) for name in results.study.systems}
    rows: list[list[Entry]] = [
        [name, checksum(file), results.study.systems[name].revision(file.parent) or NONE]
        for name, file in files.items()
        if file in results.files
    ]
    note = f"The {MANIFEST} holds a system's settings and the checksum of each of its files."
    header = ["system", f"SHA-256 of {MANIFEST}", "revision or version"]
    return Table("Systems", header, rows, 3, notes=[note])


def _dropped(results: ExperimentResults) -> Table:
    study, layout = results.study, results.layout
    stages = {study.label(name): layout.corpus(name) for name in study.corpora}
    stages |= {f"training pairs of {name}": layout.work(name, "train") for name in study.systems}
    note = "Kept counts every noised copy of a pair. A system that shares a model has no row."
    header = ["data", "reasons", "dropped", "kept"]
    table = Table("What each filter removed", header, [], text_columns=2, notes=[note])
    for stage, folder in stages.items():
        if folder in results.files:
            record = read_json(folder / RECORD)
            dropped = Counter(record["dropped"])
            reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.most_common())
            counts = (Number(count, ",") for count in (dropped.total(), record["kept"]))
            table.rows.append([stage, reasons, *counts])
    return table
