"""The jobs that run an experiment's analyses, and write its tables, figures and page."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.lines import read_json, write_json
from noisymt.evaluation.results import Results, Rows, sheet_of
from noisymt.evaluation.storage import read_results, write_results
from noisymt.experiment.analyses import ExperimentResults, View
from noisymt.experiment.analyses.collecting import collected
from noisymt.experiment.analyses.jobs import inputs_of, learnt_metrics_of, write_output
from noisymt.experiment.introductions import introduction
from noisymt.experiment.schema import Experiment
from noisymt.pipeline.freshness.run import RunSnapshot
from noisymt.pipeline.repeating import repeating
from noisymt.report import page
from noisymt.report.comparison.cells import findings_note
from noisymt.report.comparison.glossary import glossary
from noisymt.report.formats import save, write_tsv
from noisymt.report.plots import save_all
from noisymt.report.table import anchor_of
from noisymt.systems.gpus import hide_gpus, wants_a_gpu

CAPTIONS = "captions.json"  # In the folder of figures.


def _view(experiment: Path, root: Path, name: str) -> View:
    return Experiment.model_validate_json(experiment.read_bytes()).views(Layout(root))[name]


def _results(experiment: Path, root: Path, name: str, files: list[Path]) -> ExperimentResults:
    view = _view(experiment, root, name)
    folder = view.reports.results
    names = read_json(folder / "tests.json") if folder in files else []
    return ExperimentResults(view, files, [read_results(folder / f"{n}.npz") for n in names])


def measure(experiment: Path, root: Path, device: str, measurement: Path) -> None:
    if device == "cpu":
        hide_gpus()
    jobs = Experiment.model_validate_json(experiment.read_bytes()).measurements(Layout(root))
    call = jobs[Layout(root).measurement(measurement.stem)]
    if learnt_metrics_of(call) and wants_a_gpu(device) and find_spec("torch"):
        from noisymt.systems.neural.device import with_every_gpu

        return write_output(with_every_gpu(call), measurement)
    write_output(call(), measurement)


def collect(experiment: Path, root: Path, view: str, folder: Path, sheets: list[Path]) -> None:
    shown = _view(experiment, root, view)
    measured = list(map(read_results, shown.measurements))
    evaluated = (read_results(file) for file, _ in shown.evaluations.values())
    tests = [collected(shown, results, measured) for results in evaluated]
    write_json(folder / "tests.json", [results.test for results in tests])
    for results in tests:
        write_results(results, folder / f"{results.test}.npz")
    averaged = ExperimentResults(shown, [], tests).means
    of_means = [Rows(significance=mean.significance, ranks=mean.ranks) for mean in averaged]
    for sheet in sheets:
        write_tsv(sheet_of(sheet.stem, tests, *of_means), sheet)


def write_table(
    experiment: Path, root: Path, view: str, files: list[Path], tables: list[Path]
) -> None:
    """`tables` are one table's files, in each format."""
    results = _results(experiment, root, view, files)
    if table := results.view.tables[tables[0].stem].finished_table(results):
        for file in tables:
            save(table, file)


def write_figures(experiment: Path, root: Path, view: str, files: list[Path], folder: Path) -> None:
    results = _results(experiment, root, view, files)
    captions = {
        results.view.name_of(analysis): save_all(analysis.figures(results), folder)
        for analysis in results.view.analyses
    }
    write_json(folder / CAPTIONS, {name: drawn for name, drawn in captions.items() if drawn})


def write_page(
    experiment: Path, root: Path, view: str, files: list[Path], run: Path, page: Path
) -> None:
    snapshot = RunSnapshot.model_validate_json(run.read_bytes())
    _write_page(_results(experiment, root, view, files), page, snapshot)


def write_partial_report(view: View, done: Collection[Path], run: RunSnapshot) -> bool:
    """After a failure, reports the work that is current."""
    view = replace(view, reports=view.layout.partial)
    measured, tests = [read_results(file) for file in view.measurements if file in done], []
    for test in view.evaluations:
        with suppress(InputError):  # The run has reported it, or will when it gets so far.
            if evaluated := _evaluated_so_far(view, test, done):
                tests.append(collected(view, evaluated, measured))
    if tests:
        write_tsv(sheet_of("scores", tests), view.reports.scores)
        results = ExperimentResults(view, done, tests, "failed or not run")
        _write_page(results, view.reports.page, run)
    return bool(tests)


def _evaluated_so_far(view: View, test: str, done: Collection[Path]) -> Results | None:
    """A test's job waits for every system, so those that have finished are evaluated here."""
    if (file := view.evaluations[test][0]) in done:
        return read_results(file)
    finished = [
        system
        for system in view.systems_on(test)
        if all(path in done for path in inputs_of(view.test_set(test, [system])))
    ]
    return view.evaluation(test, finished, learnt_metrics=[])() if finished else None


def _write_page(results: ExperimentResults, file: Path, run: RunSnapshot) -> None:
    view, study, folder = results.view, results.study, results.view.reports.figures
    captions = read_json(folder / CAPTIONS) if folder in results.files else {}
    blocks, findings = [repeating(run, view.reports.prefix)], []
    for analysis in view.analyses:
        name, html = view.name_of(analysis), analysis.html(results)
        drawn = captions.get(name, {})
        blocks.append(page.Block(analysis.section, html, drawn, analysis.gallery, analysis.lead))
        for text in analysis.findings(results):
            findings.append(page.Finding.of(text, anchor_of(name), importance=analysis.importance))
    heading = page.Heading(
        view.layout.root.name,
        f"{study.languages.source} to {study.languages.target}",
        study.description,
        findings_note(list(results.by_test.values())),
        any(map(study.is_synthetic, filter(results.corpus, study.corpora))),
        glossary(list(results.by_test.values())),
        {system: introduction(study, system) for system in results.systems},
    )
    page.write_page(file, heading, page.most_important(findings), blocks, folder)
