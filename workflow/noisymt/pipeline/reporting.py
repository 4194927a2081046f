"""The jobs that run an experiment's analyses, and write its tables, figures and page."""

from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from importlib.util import find_spec
from itertools import groupby
from operator import attrgetter
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.lines import read_json, write_json
from noisymt.evaluation.results import Results, Rows, sheet_of
from noisymt.evaluation.storage import read_results, write_results
from noisymt.experiment.analyses import ExperimentResults, View
from noisymt.experiment.analyses.collecting import collected
from noisymt.experiment.analyses.jobs import Call, inputs_of, learnt_metrics_of, write_output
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

CAPTIONS = "captions.json"  # In the folder of figures, which is therefore never empty.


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


def write_tables(
    experiment: Path, root: Path, view: str, files: list[Path], tables: list[Path]
) -> None:
    """`tables` has each table's files, one for each format."""
    results = _results(experiment, root, view, files)
    for name, formats in groupby(tables, attrgetter("stem")):
        if table := results.view.tables[name].finished_table(results):
            for file in formats:
                save(table, file)


def write_page(
    experiment: Path, root: Path, view: str, files: list[Path], run: Path, figures: Path, page: Path
) -> None:
    results = _results(experiment, root, view, files)
    captions = {
        results.view.name_of(analysis): save_all(analysis.figures(results), figures)
        for analysis in results.view.analyses
    }
    snapshot = RunSnapshot.model_validate_json(run.read_bytes())
    write_json(figures / CAPTIONS, {name: drawn for name, drawn in captions.items() if drawn})
    _write_page(results, page, snapshot, figures, captions)


def write_partial_report(view: View, done: Collection[Path], run: RunSnapshot) -> bool:
    """After a failure, reports the work that is current."""
    view = replace(view, reports=view.layout.partial)
    measured, tests = list(_measured_so_far(view, done)), []
    for test in view.evaluations:
        with suppress(InputError):  # The run has reported it, or will when it gets so far.
            if evaluated := _evaluated_so_far(view, test, done):
                tests.append(collected(view, evaluated, measured))
    if tests:
        write_tsv(sheet_of("scores", tests), view.reports.scores)
        results = ExperimentResults(view, done, tests, "failed or not run")
        _write_page(results, view.reports.page, run, view.reports.figures, captions={})
    return bool(tests)


def _is_ready(call: Call, done: Collection[Path]) -> bool:
    return all(file in done for file in inputs_of(call))


def _measured_so_far(view: View, done: Collection[Path]) -> Iterator[Results]:
    """A table's job waits for all its systems, so those that have finished are measured here."""
    for file, calls in view.measurements.items():
        if file in done:
            yield read_results(file)
            continue
        for call in calls:
            if _is_ready(call, done) and not learnt_metrics_of(call):
                with suppress(InputError):  # The run has reported it, or will when it gets so far.
                    yield call()


def _evaluated_so_far(view: View, test: str, done: Collection[Path]) -> Results | None:
    """A test's job waits for every system, so those that have finished are evaluated here."""
    if (file := view.evaluations[test][0]) in done:
        return read_results(file)
    finished = [
        system
        for system in view.systems_on(test)
        if _is_ready(view.evaluation(test, [system], learnt_metrics=[]), done)
    ]
    return view.evaluation(test, finished, learnt_metrics=[])() if finished else None


def _write_page(
    results: ExperimentResults,
    file: Path,
    run: RunSnapshot,
    figures: Path,
    captions: dict[str, dict[str, str]],
) -> None:
    """`captions` has those of each analysis's figures, by name."""
    view, study = results.view, results.study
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
    page.write_page(file, heading, page.most_important(findings), blocks, figures)
