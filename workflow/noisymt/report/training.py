"""What each system cost, and whether it had stopped learning."""

import csv
from pathlib import Path

from noisymt.corpora.store import count_rows
from noisymt.experiment.systems import Neural, PhraseBased
from noisymt.report.findings import Findings
from noisymt.report.table import NONE, Table
from noisymt.systems.folder import CURVE, MODEL
from noisymt.text import read_json, read_lines


def curve(findings: Findings, system: str) -> dict[int, float]:
    """Development loss by update. Only a neural system that was trained here has one."""
    model = findings.find(f"systems/{system}/{MODEL}")
    return {int(at): loss for at, loss in read_json(model / CURVE).items()} if model else {}


def still_improving(findings: Findings, name: str) -> bool:
    """With any seed, it or an ancestor ended before two checkpoints had brought no gain."""
    system = findings.experiment.systems.get(name)
    if not isinstance(system, Neural):
        return False
    for replica in findings.experiment.replicas(name):
        losses = list(curve(findings, replica).values())
        since_best = len(losses) - 1 - losses.index(min(losses)) if losses else 0
        if since_best < min(2, system.training.patience):
            return True
    return bool(system.parent and still_improving(findings, system.parent))


def cost_table(findings: Findings) -> Table:
    header = ["system", "trained on", "still improving", "training, minutes", "lines a second"]
    table = Table("Training time and decoding speed", header, [], text_columns=3)
    borrowers = findings.experiment.borrowers()
    for name in findings.systems:
        trained = borrowers.get(name, name)
        system = findings.experiment.systems.get(name)
        if not system or system.kind == "translations":
            continue
        hardware, improving, seconds = NONE, NONE, None
        if isinstance(system, PhraseBased):
            hardware, seconds = "CPU", _seconds(findings, _training_jobs(trained, system))
        elif isinstance(system, Neural):
            improving = "yes" if still_improving(findings, name) else "no"
            if (file := findings.results / f"benchmarks/train/{trained}.json").exists():
                hardware, seconds = read_json(file)["hardware"], read_json(file)["seconds"]
        tests = [test for test in findings.tests if name in findings.systems_on(test)]
        lines = sum(count_rows(findings.results / "corpora" / test) for test in tests)
        decoding = _seconds(findings, [f"decode/{name}.{test}" for test in tests])
        minutes = f"{seconds / 60:,.1f}" if seconds else NONE
        speed = f"{lines / decoding:,.1f}" if decoding else NONE
        table.rows.append([name, hardware, improving, minutes, speed])
    table.notes.append(
        "By the clock, on the machine that ran the jobs, while it may have been running others. "
        "Training includes a phrase-based system's alignment and tuning, and leaves out a "
        "fine-tuned system's parent. Decoding is of the tests that are not blind, and includes "
        "loading the system for each. Still improving: it, or an ancestor, had its lowest "
        "development loss at one of its last two checkpoints, and did not stop early."
    )
    return table


def _training_jobs(name: str, system: PhraseBased) -> list[str]:
    jobs = [f"train_aligner/{name}", f"train/{name}"]
    if system.engine == "moses":
        jobs += [f"align/{name}.{shard + 1}" for shard in range(system.shards)]
        jobs += [f"estimate_moses/{name}"]
    return jobs


def _seconds(findings: Findings, jobs: list[str]) -> float | None:
    """From Snakemake's records. They are no job's input, so that a lost one retrains nothing."""
    files = [findings.results / f"benchmarks/{job}.tsv" for job in jobs]
    if not all(map(Path.exists, files)):
        return None
    return sum(float(next(csv.DictReader(read_lines(f), delimiter="\t"))["s"]) for f in files)
