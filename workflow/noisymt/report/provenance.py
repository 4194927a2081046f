"""What a reader needs in order to trust a report, or to repeat it."""

import io
import json
import platform
import shutil
import subprocess
from collections import Counter
from importlib.metadata import distribution, version

from ruamel.yaml import YAML

from noisymt.corpora.store import RECORD
from noisymt.experiment.systems import Pretrained, Translations
from noisymt.paths import ROOT
from noisymt.report.behaviour import overlap_table
from noisymt.report.findings import Findings
from noisymt.report.table import NONE, Table
from noisymt.systems.folder import MANIFEST
from noisymt.text import checksum, read_json, read_lines

LIBRARIES = (
    "noisymt",
    "snakemake",
    "sacrebleu",
    "sentencepiece",
    "torch",
    "ctranslate2",
    "sil-thot",
)


def provenance(findings: Findings) -> list[Table]:
    tables = [_software(), _signatures(findings), _sources(findings), _manifests(findings)]
    tables += [_dropped(findings), overlap_table(findings)]
    return [table for table in tables if table.rows]


def settings(findings: Findings) -> str:
    text, yaml = io.StringIO(), YAML(typ="safe", pure=True)
    yaml.sort_base_mapping_type_on_output = False  # type: ignore[assignment]
    yaml.dump(findings.experiment.settings(), text)
    return text.getvalue()


def _software() -> Table:
    [fairseq] = [s for s in read_lines(ROOT / "envs/fairseq.txt") if s.startswith("fairseq==")]
    rows = [["commit", _commit()], ["Python", platform.python_version()]]
    rows += [*([name, version(name)] for name in LIBRARIES), fairseq.split()[0].split("==")]
    note = "When this page was written. A system may have been trained earlier, by other versions."
    return Table("Commit and versions", ["software", "version"], rows, 2, notes=[note])


def _commit() -> str:
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        installed_from = json.loads(distribution("noisymt").read_text("direct_url.json") or "{}")
        return str(installed_from.get("vcs_info", {}).get("commit_id", "not known"))
    command = ["git", "describe", "--always", "--abbrev=12", "--dirty=, with changes"]
    found = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return found.stdout.strip() or "not known"


def _signatures(findings: Findings) -> Table:
    metrics: dict[str, dict[str, None]] = {}
    for cell in findings.scores.values():
        for metric, score in cell.items():
            metrics.setdefault(score.signature, {})[metric] = None
    rows = [[", ".join(names), signature] for signature, names in metrics.items() if signature]
    return Table("Signatures", ["metrics", "signature"], rows, text_columns=2)


def _sources(findings: Findings) -> Table:
    experiment = findings.experiment
    used = {name for c in _corpora(findings) for name in experiment.corpora[c].sources()}
    for part, name in experiment.lineage([("systems", s) for s in _declared(findings)]):
        system = experiment.systems[name] if part == "systems" else None
        if isinstance(system, Translations):
            used.update(system.sources())
        elif isinstance(system, Pretrained) and system.model.archive:
            used.add(system.model.archive)
    rows = []
    for name, source in experiment.sources.items():
        file = source.path or findings.results / "sources" / name / source.file_name
        if name in used:
            found = source.checksum or (("sha256", checksum(file)) if file.exists() else [NONE])
            rows.append([name, source.file_name, source.credit, " ".join(found)])
    return Table(
        "Sources, credits and checksums", ["source", "file", "credit", "checksum"], rows, 4
    )


def _manifests(findings: Findings) -> Table:
    files = {name: findings.find(f"systems/{name}/{MANIFEST}") for name in _declared(findings)}
    rows = [[name, checksum(file)] for name, file in files.items() if file]
    note = f"Its {MANIFEST} holds a system's settings and the checksum of each of its files."
    return Table("Systems", ["system", f"SHA-256 of {MANIFEST}"], rows, 2, notes=[note])


def _dropped(findings: Findings) -> Table:
    stages = {findings.label(name): findings.corpus(name) for name in _corpora(findings)}
    for name in findings.experiment.systems:
        stages[f"training pairs of {name}"] = findings.find(f"work/systems/{name}/train")
    rows = []
    for stage, folder in stages.items():
        if folder:
            record = read_json(folder / RECORD)
            dropped = Counter(record["dropped"])
            reasons = "; ".join(f"{reason}: {count:,}" for reason, count in dropped.most_common())
            rows.append([stage, reasons, f"{dropped.total():,}", f"{record['kept']:,}"])
    header = ["data", "reasons", "dropped", "kept"]
    note = "Kept counts every noised copy of a pair. A system that shares a model has no row."
    return Table("What each filter removed", header, rows, text_columns=2, notes=[note])


def _corpora(findings: Findings) -> list[str]:
    return [name for name in findings.experiment.corpora if findings.corpus(name)]


def _declared(findings: Findings) -> list[str]:
    scored = {system for system, _ in findings.scores}
    return [name for name in findings.experiment.systems if name in scored]
