"""The jobs that run an experiment's analyses, and write its tables, figures and page."""

import shutil
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from noisymt.analyses import comparisons, records
from noisymt.analyses.results import Results
from noisymt.analyses.view import View
from noisymt.experiment.schema import Experiment
from noisymt.layout import Layout
from noisymt.report.formats import save
from noisymt.report.page import Block, page
from noisymt.text import read_json, write_json, write_lines

CAPTIONS = "captions.json"  # In the folder of figures.


def _experiment(layout: Layout) -> Experiment:
    return Experiment.model_validate_json(layout.experiment.read_bytes())


def _view(results: Path, goal: str) -> View:
    return _experiment(Layout(results)).view(Layout(results), goal)


def measure(results: Path, measurement: Path) -> None:
    job = _experiment(Layout(results)).measurements(Layout(results))[measurement]
    records.write_measurement(job.run(), measurement)


def compare(results: Path, goal: str, files: list[Path], table: Path) -> None:
    records.write_tsv(comparisons.compare(Results(_view(results, goal), files)), table)


def write_table(results: Path, goal: str, files: list[Path], tables: list[Path]) -> None:
    """`tables` are one table's files, in each format."""
    view = _view(results, goal)
    if table := view.tables[tables[0].stem].table(Results(view, files)):
        for file in tables:
            save(table, file)


def write_figures(results: Path, goal: str, files: list[Path]) -> None:
    found = Results(view := _view(results, goal), files)
    view.reports.figures.mkdir(parents=True, exist_ok=True)
    captions: dict[str, dict[str, str]] = {}
    for analysis in view.analyses:
        for plot in analysis.figures(found):
            plot.save(view.reports.figures)
            captions.setdefault(view.name_of(analysis), {})[plot.name] = plot.caption
    write_json(view.reports.figures / CAPTIONS, captions)


def write_page(results: Path, goal: str, files: list[Path]) -> None:
    _write_page(Results(_view(results, goal), files))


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
    html = page(
        view.layout.root.name,
        [finding for analysis in view.analyses for finding in analysis.findings(results)],
        blocks,
        study=study,
        note=results.margin_note(),
        synthetic=any(map(study.is_synthetic, filter(results.corpus, study.corpora))),
    )
    write_lines(view.reports.page, [html])
