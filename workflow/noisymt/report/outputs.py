"""Chosen lines of a test, with each system's output side by side."""

from itertools import islice
from pathlib import Path

from noisymt.corpora import store
from noisymt.experiment.schema import Experiment
from noisymt.experiment.tables import OutputTable
from noisymt.report.table import Findings, Table, corpus_label
from noisymt.text import read_lines


def output_table(experiment: Experiment, spec: OutputTable, findings: Findings) -> Table:
    systems, tests = experiment.layout(spec)
    table = Table(spec.title, ["line", "text of", "text"], [], text_columns=3, wraps=True)
    for test in tests:
        if not (corpus := findings.corpora.get(test)):
            table.rows.append([corpus_label(experiment, test), "", findings.missing])
            continue
        files: list[tuple[str, Path | None]] = [("source", store.source_file(corpus))]
        if {"clean", "noisy"} <= set(store.columns(corpus)):
            files.append(("clean source", store.column_file(corpus, "clean")))
        files.append(("reference", store.column_file(corpus, "target")))
        for system in systems:
            files.append((system, findings.translations.get((system, test))))
            if experiment.denoises(system):
                denoised = findings.translations.get((system, f"{test}.denoised"))
                files.append((f"{system}, denoised source", denoised))
        for number in spec.lines:
            place = f"{corpus_label(experiment, test)}, {number}"
            for label, file in files:
                text = _line(file, number) if file else findings.missing
                table.rows.append([place if label == "source" else "", label, text])
    return table


def _line(file: Path, number: int) -> str:
    return next(islice(read_lines(file), number - 1, None), "(the test has no such line)")
