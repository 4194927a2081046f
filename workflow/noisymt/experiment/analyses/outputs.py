"""Chosen lines of a test, with each system's output side by side."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Literal

from pydantic import Field, PositiveInt

from noisymt.core.layout import DENOISED
from noisymt.core.lines import read_lines
from noisymt.corpora import store
from noisymt.experiment.analyses import Cell, ExperimentResults, View
from noisymt.experiment.analyses.tables import ListedSystems
from noisymt.experiment.analyses.texts import references_of
from noisymt.report import Table


def quoted_files(view: View, cells: Iterable[Cell]) -> list[Path]:
    """What quoting these cells reads. That includes the blind tests, to keep their lines out."""
    files = [view.layout.corpus(name) for name in view.study.blind_tests()]
    for system, test in cells:
        files += [view.layout.corpus(test), *_outputs(view, system, test).values()]
    return files


def _outputs(view: View, system: str, test: str) -> dict[str, Path]:
    files = {}
    if normaliser := view.study.normaliser_of(system):
        files[f"source, normalised by {normaliser}"] = view.layout.translation(normaliser, test)
    files[system] = view.layout.translation(system, test)
    if DENOISED in view.study.system(system).side_texts:
        files[f"{system}, denoised source"] = view.layout.translation(system, test + DENOISED)
    return files


def side_by_side(
    results: ExperimentResults, systems: list[str], test: str
) -> dict[str, list[str] | str]:
    """Every text of a test, by its label. A missing output is the word that stands for it."""
    rows = list(store.read_rows(results.layout.corpus(test)))
    clean = "estimated clean source" if results.study.estimators(test) else "clean source"
    labels: dict[store.Field, str] = {"noisy": "source", "clean": clean}
    labels = labels if "noisy" in rows[0] else {"clean": "source"}
    texts: dict[str, list[str] | str] = {
        label: [row[column] for row in rows]
        for column, label in labels.items()
        if column in rows[0]
    }
    for number, lines in enumerate(references_of(results.layout.corpus(test)), 1):
        texts["reference" if number == 1 else f"reference {number}"] = lines
    for system in systems:
        for label, file in _outputs(results.view, system, test).items():
            is_there = file in results.files
            texts[label] = list(read_lines(file)) if is_there else results.absent(system, test)
    return texts


class OutputTable(ListedSystems):
    kind: Literal["outputs"]
    """Source, reference and outputs, side by side."""
    lines: list[PositiveInt] = Field(default=[1], min_length=1)
    """The lines to show, counted from 1."""

    def named_metrics(self) -> dict[str, list[str]]:
        return {}

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        yield from super().validation_errors(key, view)
        for test in self.tests:
            if view.study.tests[test].blind:
                yield f"{key}.tests: '{test}' is blind, so its lines are not shown."

    def reads(self, view: View) -> list[Path]:
        return quoted_files(view, filter(self.cells(view).__contains__, view.cells))

    def table(self, results: ExperimentResults) -> Table:
        table = Table(self.title, ["line", "text of", "text"], [], text_columns=3, wraps=True)
        for test in self.shown_tests(results.view):
            if not results.corpus(test):
                table.rows.append([results.study.label(test), "", results.missing])
                continue
            texts = side_by_side(results, self.shown_systems(results.view), test)
            secret = results.withheld(test)
            for number in self.lines:
                place = f"{results.study.label(test)}, {number}"
                if number > len(texts["source"]):
                    table.rows.append([place, "", "(the test has no such line)"])
                elif number - 1 in secret:
                    reason = "(not shown: a blind test has this line, or its like)"
                    table.rows.append([place, "", reason])
                else:
                    for label, lines in texts.items():
                        text = lines if isinstance(lines, str) else lines[number - 1]
                        table.rows.append([place if label == "source" else "", label, text])
        return table
