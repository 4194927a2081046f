"""An experiment's sentences, for the page's browser."""

from pathlib import Path
from typing import Any

import pandas as pd

from noisymt.core.layout import DENOISED
from noisymt.core.lines import read_lines
from noisymt.corpora import store
from noisymt.corpora.test_sets import CLEAN
from noisymt.evaluation.material import Material, Text
from noisymt.experiment.analyses import Analysis, Results, View
from noisymt.experiment.analyses.blind import withheld
from noisymt.experiment.analyses.examination import Flags, frames_of
from noisymt.experiment.analyses.outputs import quoted_files
from noisymt.experiment.study import COPY_SOURCE
from noisymt.report.comparison.sentences import browser, described
from noisymt.report.page import SENTENCES


class Sentences(Analysis):
    section = SENTENCES

    def reads(self, view: View) -> list[Path]:
        surveys = view.surveys(Flags())
        examined = [file for job in surveys.values() for file in job.inputs()]
        return [view.reports.scores, *surveys, *examined, *quoted_files(view, view.open_cells())]

    def html(self, results: Results) -> str:
        study, flags = results.study, frames_of(results).flags
        tests = sorted(results.tests, key=lambda test: "noisy" not in study.columns(test))
        secret = {test: withheld(results, test) for test in tests}
        notes = ["Outputs, here and in figures, are the first seed's."] * (study.seeds > 1)
        if len(study.open_tests()) < len(study.tests):
            shared = ", ".join(f"{len(own)} of {test}" for test, own in secret.items() if own)
            with_them = f", with lines that share text with them: {shared}" * bool(shared)
            notes.append(f"Blind tests are left out{with_them}.")
        shown = [_described(results, t, flags[flags["test"] == t], secret[t]) for t in tests]
        return browser(shown, notes)


def _described(
    results: Results, test: str, flags: pd.DataFrame, secret: set[int]
) -> dict[str, Any]:
    layout, corpus = results.layout, results.layout.corpus(test)
    every = results.systems_on(test)
    systems = [
        s
        for s in dict.fromkeys([*results.ranking(every, test, "bleu"), *every])
        if s != COPY_SOURCE
    ]

    def read(file: Path) -> Text | None:
        return list(read_lines(file)) if file in results.files else None

    def outputs(ending: str) -> dict[str, Text]:
        return {s: text for s in systems if (text := read(layout.translation(s, test + ending)))}

    has_twin = test + CLEAN in results.study.texts()
    material = Material(
        test,
        source := list(read_lines(store.source_file(corpus))),
        [*map(list, store.read_references(corpus))],
        outputs(""),
        list(read_lines(store.column_file(corpus, "clean"))) if has_twin else None,
        outputs(CLEAN),
        read(layout.labels(test)),
        [*filter(None, [read(layout.clean_reference(test))])],
    )
    subsets = {
        name: [at for at, line in enumerate(source) if subset.holds(line)]
        for name, subset in results.study.tests[test].subsets.items()
    }
    beside = {system: {"denoised source": text} for system, text in outputs(DENOISED).items()}
    return described(material, results.study.label(test), flags, subsets, beside, secret)
