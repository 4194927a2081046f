"""An experiment's sentences, for the page's browser."""

from pathlib import Path
from typing import Any

from noisymt.core.layout import DENOISED
from noisymt.core.lines import read_lines
from noisymt.evaluation.results import Results
from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.experiment.analyses.jobs import inputs_of
from noisymt.experiment.analyses.outputs import quoted_files
from noisymt.report.comparison.sentences import Normalised, browser, described
from noisymt.report.page import SENTENCES


class Sentences(Analysis):
    section = SENTENCES

    def reads(self, view: View) -> list[Path]:
        evaluated = [file for _, call in view.evaluations.values() for file in inputs_of(call)]
        return [*super().reads(view), *evaluated, *quoted_files(view, view.open_cells())]

    def html(self, results: ExperimentResults) -> str:
        tests = sorted(results.tests, key=lambda test: "noisy" not in results.study.columns(test))
        secret, notes = {test: results.withheld(test) for test in tests}, []
        if len(results.study.open_tests()) < len(results.study.tests):
            notes = ["Blind tests are left out."]
            if shared := [f"{len(lines)} of {test}" for test, lines in secret.items() if lines]:
                with_them = f"with lines that share text with them: {', '.join(shared)}"
                notes = [f"Blind tests are left out, {with_them}."]
        shown = [_described(results, results.by_test[test], secret[test]) for test in tests]
        return browser(shown, results.seeds, notes)


def _described(results: ExperimentResults, test: Results, secret: set[int]) -> dict[str, Any]:
    files = {s: results.layout.translation(s, test.test + DENOISED) for s in test.systems}
    beside = {
        system: {"denoised source": list(read_lines(file))}
        for system, file in files.items()
        if file in results.files
    }
    normalised = {
        system: Normalised(name, list(read_lines(file)))
        for system in test.systems
        if (name := results.study.normaliser_of(system))
        if (file := results.layout.translation(name, test.test)) in results.files
    }
    test_set = results.view.test_set(test.test, test.systems)()
    return described(test_set, test, beside, secret, normalised)
