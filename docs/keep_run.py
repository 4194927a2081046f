"""Keeps a finished run's numbers for the docs, and its jobs' times for later runs' estimates.

In the checkout that made the run, before any change to its code or its experiment:
    python docs/keep_run.py results/laptop [TARGET]
"""

import re
import shutil
import sys
from collections.abc import Iterable
from datetime import date
from pathlib import Path
from typing import Any

import write_results
from noisymt.core.layout import Layout
from noisymt.core.lines import checksum, read_json, read_lines, write_json, write_lines
from noisymt.core.stages import code_checksum
from noisymt.experiment.analyses.provenance import software
from noisymt.pipeline import estimate
from noisymt.pipeline.freshness.records import records_of
from noisymt.systems.effort import measures_in
from noisymt.systems.folder import read_manifest

NEED_THE_NETWORK = ("download", "install", "fetch")  # Their times say nothing of a processor.
BETWEEN_READINGS = 30  # Seconds: how often Snakemake reads a long job's CPU time.


def keep_numbers(layout: Layout, goal: str, about: dict[str, Any], folder: Path) -> None:
    """Only the tables that a page shows are kept, since others may quote a corpus."""
    reports = layout.reports(goal)
    tables = [
        file for name in write_results.tables_shown(folder.name) for file in reports.tables(name)
    ]
    for file in (file for file in tables if not file.exists()):
        sys.exit(f"A page shows {file.stem}, but this run has no {file}.")
    sheets = map(reports.sheet, ("scores", "significance"))
    shutil.rmtree(folder, ignore_errors=True)
    write_json(folder / "provenance.json", about)
    for file in [*sheets, *(table for table in tables if table.suffix == ".md")]:
        shutil.copyfile(file, folder / file.name)


def engines(manifests: Iterable[Path]) -> list[str]:
    return sorted({read_manifest(file.parent).system.engine_name() for file in manifests})


def provenance(layout: Layout, goal: str) -> dict[str, Any]:
    [processor, *_] = re.findall(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    reports = layout.reports(goal)
    scored = {row.partition("\t")[0] for row in read_lines(reports.scores)}
    manifests = sorted(filter(Path.exists, map(layout.manifest, scored)))
    efforts = filter(Path.exists, map(layout.effort, scored))
    return {
        "experiment": layout.root.name,
        "target": goal or "all",
        "date": date.fromtimestamp(reports.page.stat().st_mtime).isoformat(),
        "software": software(),
        "processor": processor,
        "neural training": sorted({read_json(file)["hardware"] for file in efforts}),
        "engines": engines(manifests),
        "systems": {file.parent.name: checksum(file) for file in manifests},
    }


def seconds_alone(measures: dict[str, str]) -> float:
    """A job's time, less most of what it waited while other work had its core."""
    working = measures["s"] if measures["cpu_time"] == "NA" else measures["cpu_time"]
    return min(float(measures["s"]), float(working) + BETWEEN_READINGS)


def keep_times(layout: Layout) -> None:
    """Jobs of other targets keep the times that they have."""
    times = estimate.read_times(table := estimate.TIMES / f"{layout.root.name}.tsv")
    for log in layout.root.glob("logs/**/*.log"):
        job, measures = layout.job_name(log), measures_in(layout.benchmark_beside(log))
        if measures and not job.startswith(NEED_THE_NETWORK):
            times[job] = seconds_alone(measures)
    for effort in layout.root.glob(layout.name(layout.effort("*"))):
        job = f"train/{effort.stem}"  # Its benchmark lacks the attempts before a resumption.
        times[job] = max(times.get(job, 0), read_json(effort)["cpu_seconds"])
    kept = (job for job in times if times[job] >= estimate.LONG_JOB or estimate.trained_system(job))
    write_lines(table, (f"{job}\t{times[job]:.0f}" for job in sorted(kept)))


def main(results: str, goal: str = "") -> None:
    layout = Layout(Path(results))
    page = layout.reports(goal).page
    if {record.code for record in records_of(layout.root, page)} != {code_checksum()}:
        sys.exit(f"{page} is missing, or was made by other code; run its target again.")
    about = provenance(layout, goal)
    engine = "moses" if "Moses" in about["engines"] else ""
    run = "-".join(filter(None, [layout.root.name, goal, engine]))
    keep_numbers(layout, goal, about, write_results.RUNS / run)
    in_the_folder = engines(layout.root.glob(layout.name(layout.manifest("*"))))
    if "Moses" not in in_the_folder and "GPU" not in str(about["neural training"]):
        keep_times(layout)


if __name__ == "__main__":
    main(*sys.argv[1:])
