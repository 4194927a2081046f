"""The page's browser of every sentence, with each output and how it fared."""

from pathlib import Path
from typing import Any

import pandas as pd

from noisymt.analyses import Analysis, Results, View
from noisymt.analyses.blind import withheld
from noisymt.analyses.examination import frames_of
from noisymt.analyses.outputs import quoted_files, side_by_side
from noisymt.report.browser import SENTENCES, browser, described
from noisymt.study import COPY_SOURCE


class Sentences(Analysis):
    section = SENTENCES

    def reads(self, view: View) -> list[Path]:
        scored = [view.reports.scores, *view.scoring, *view.sheet_surveys]
        return [*scored, *quoted_files(view, view.open_cells())]

    def html(self, results: Results) -> str:
        study, flags = results.study, frames_of(results).flags
        tests = [_described(results, t, flags[flags["test"] == t]) for t in results.tests]
        notes = ["Outputs, here and in figures, are the first seed's."] * (study.seeds > 1)
        if len(study.open_tests()) < len(study.tests):
            shared = ", ".join(f"{t['withheld']} of {t['name']}" for t in tests if t["withheld"])
            with_them = f", with lines that share text with them: {shared}" * bool(shared)
            notes.append(f"Blind tests are left out{with_them}.")
        return browser(tests, notes)


def _described(results: Results, test: str, flags: pd.DataFrame) -> dict[str, Any]:
    systems = [system for system in results.systems_on(test) if system != COPY_SOURCE]
    texts = {k: v for k, v in side_by_side(results, systems, test).items() if isinstance(v, list)}
    counted = {system: results.statistics(system, test, "chrf") for system in systems}
    chrf = {s: own.metric.scores(own.rows).tolist() if own else None for s, own in counted.items()}
    own = flags[flags["system"].isin(systems)][["system", "line", "flag"]].itertuples(index=False)
    return described(results.study.label(test), texts, chrf, own, withheld(results, test))
