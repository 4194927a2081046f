"""The jobs that run an experiment's analyses, and write its tables, figures and page."""

import shutil
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from noisymt.analyses import Results, View, comparisons, records
from noisymt.experiment.schema import Experiment
from noisymt.layout import Layout
from noisymt.report.formats import save
from noisymt.report.page import Block, whole_page
from noisymt.text import read_json, write_json, write_lines

CAPTIONS = "captions.json"  # In the folder of figures.


def _results(experiment: Path, root: Path, files: list[Path], output: Path) -> Results:
    """The results for the report that `output` is a file of."""
    views = Experiment.model_validate_json(experiment.read_bytes()).views(Layout(root))
    [view] = [view for view in views.values() if view.reports.page.parent == output.parent]
    return Results(view, files)


def measure(experiment: Path, root: Path, measurement: Path) -> None:
    jobs = Experiment.model_validate_json(experiment.read_bytes()).measurements(Layout(root))
    records.write_measurement(jobs[measurement].run(), measurement)


def compare(experiment: Path, root: Path, files: list[Path], table: Path) -> None:
    records.write_tsv(comparisons.compare(_results(experiment, root, files, table)), table)


def write_table(experiment: Path, root: Path, files: list[Path], tables: list[Path]) -> None:
    """`tables` are one table's files, in each format."""
    found = _results(experiment, root, files, tables[0].parent)
    if table := found.view.tables[tables[0].stem].table(found):
        for file in tables:
            save(table, file)


def write_figures(experiment: Path, root: Path, files: list[Path], folder: Path) -> None:
    found = _results(experiment, root, files, folder)
    folder.mkdir(parents=True, exist_ok=True)
    captions: dict[str, dict[str, str]] = {}
    for analysis in found.view.analyses:
        for plot in analysis.figures(found):
            plot.save(folder)
            captions.setdefault(found.view.name_of(analysis), {})[plot.name] = plot.caption
    write_json(folder / CAPTIONS, captions)


def write_page(experiment: Path, root: Path, files: list[Path], page: Path) -> None:
    _write_page(_results(experiment, root, files, page))


def write_partial_report(view: View, done: Collection[Path], outdated: Collection[Path]) -> bool:
    """After a failure, replaces the outdated report with one of the work that is current."""
    view = replace(view, reports=view.layout.partial)
    for path in [view.reports.page.parent, *outdated]:
        shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)
    if scored := [file for file in view.scoring if file in done]:
        records.collect(scored, view.reports.scores)
        _write_page(Results(view, [view.reports.scores, *done], "failed or not run"))
    return bool(scored)


def _write_page(results: Results) -> None:
    view, study, folder = results.view, results.study, results.view.reports.figures
    captions = read_json(folder / CAPTIONS) if folder in results.files else {}
    blocks = []
    for analysis in view.analyses:
        own = captions.get(view.name_of(analysis), {}).items()
        figures = [(caption, (folder / f"{name}.svg").read_bytes()) for name, caption in own]
        blocks.append(Block(analysis.section, analysis.html(results), analysis.gallery, figures))
    html = whole_page(
        view.layout.root.name,
        [finding for analysis in view.analyses for finding in analysis.findings(results)],
        blocks,
        study=study,
        note=results.margin_note(),
        synthetic=any(map(study.is_synthetic, filter(results.corpus, study.corpora))),
    )
    write_lines(view.reports.page, [html])
