"""The jobs that run an experiment's analyses, and write its tables, figures and page."""

from collections.abc import Collection
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from noisymt.core.layout import Layout
from noisymt.core.lines import read_json, write_json, write_lines
from noisymt.experiment.analyses import Results, View, comparisons, records
from noisymt.experiment.schema import Experiment
from noisymt.report.formats import save, write_tsv
from noisymt.report.page import Block, Finding, Picture, whole_page
from noisymt.report.table import anchor_of
from noisymt.systems.gpus import hide_gpus, wants_a_gpu

CAPTIONS = "captions.json"  # In the folder of figures.


def _results(experiment: Path, root: Path, view: str, files: list[Path]) -> Results:
    return Results(
        Experiment.model_validate_json(experiment.read_bytes()).views(Layout(root))[view], files
    )


def measure(experiment: Path, root: Path, device: str, measurement: Path) -> None:
    if device == "cpu":
        hide_gpus()
    jobs = Experiment.model_validate_json(experiment.read_bytes()).measurements(Layout(root))
    job = jobs[Layout(root).measurement(measurement.stem)]
    if job.learnt_metrics() and wants_a_gpu(device) and find_spec("torch"):
        from noisymt.systems.neural.device import with_every_gpu

        return records.write_measurement(with_every_gpu(job.run), measurement)
    records.write_measurement(job.run(), measurement)


def compare(experiment: Path, root: Path, view: str, files: list[Path], table: Path) -> None:
    write_tsv(comparisons.compare(_results(experiment, root, view, files)), table)


def write_table(
    experiment: Path, root: Path, view: str, files: list[Path], tables: list[Path]
) -> None:
    """`tables` are one table's files, in each format."""
    found = _results(experiment, root, view, files)
    if table := found.view.tables[tables[0].stem].finished_table(found):
        for file in tables:
            save(table, file)


def write_figures(experiment: Path, root: Path, view: str, files: list[Path], folder: Path) -> None:
    found = _results(experiment, root, view, files)
    folder.mkdir(parents=True, exist_ok=True)
    captions: dict[str, dict[str, str]] = {}
    for analysis in found.view.analyses:
        for plot in analysis.figures(found):
            plot.save(folder)
            captions.setdefault(found.view.name_of(analysis), {})[plot.name] = plot.caption
    write_json(folder / CAPTIONS, captions)


def write_page(experiment: Path, root: Path, view: str, files: list[Path], page: Path) -> None:
    _write_page(_results(experiment, root, view, files), page)


def write_partial_report(view: View, done: Collection[Path]) -> bool:
    """After a failure, reports the work that is current."""
    view = replace(view, reports=view.layout.partial)
    if scored := [file for file in view.scoring if file in done]:
        records.collect(scored, [], view.reports.scores)
        _write_page(
            Results(view, [view.reports.scores, *done], "failed or not run"), view.reports.page
        )
    return bool(scored)


def _write_page(results: Results, page: Path) -> None:
    view, study, folder = results.view, results.study, results.view.reports.figures
    captions = read_json(folder / CAPTIONS) if folder in results.files else {}
    blocks, findings = [], []
    for analysis in view.analyses:
        name = view.name_of(analysis)
        figures = tuple(Picture.read(folder, *own) for own in captions.get(name, {}).items())
        html = analysis.html(results)
        blocks.append(Block(analysis.section, html, figures, analysis.gallery, analysis.lead))
        findings += [Finding.of(text, anchor_of(name)) for text in analysis.findings(results)]
    html = whole_page(
        view.layout.root.name,
        findings,
        blocks,
        subject=f"{study.languages.source} to {study.languages.target}",
        description=study.description,
        note=results.margin_note(),
        synthetic=any(map(study.is_synthetic, filter(results.corpus, study.corpora))),
    )
    write_lines(page, [html])
