"""How many of the source's links, handles, numbers and other spans survive."""

from functools import partial

import numpy as np
import pandas as pd

from noisymt.experiment.analyses import (
    Analysis,
    Call,
    Lines,
    Results,
    Texts,
    Total,
    View,
    score_rows,
)
from noisymt.experiment.analyses.tables import table_of_systems
from noisymt.metrics import Statistics, metrics
from noisymt.report import Number, Table
from noisymt.text.normalisation import undisguised
from noisymt.text.spans import SPAN_KINDS, spans


def span_counts(sources: Lines) -> pd.DataFrame:
    found = [[span.kind for span in spans(undisguised(line))] for line in sources]
    counts = {kind: np.array([[line.count(kind)] for line in found]) for kind in SPAN_KINDS}
    counts["lines"] = np.ones((len(found), 1), int)
    return score_rows({kind: Statistics(Total(), rows) for kind, rows in counts.items()})


class Spans(Analysis):
    name = "spans"

    def score(self, texts: Texts) -> Call:
        return partial(span_counts, texts.source())

    def shown_tests(self, view: View) -> list[str]:
        return view.study.open_tests()

    def table(self, results: Results) -> Table:
        title = "The share of links, handles, emoji, numbers and other spans that survive"
        table = table_of_systems(title, results.systems, results)
        table.rows.append(["how many the source has"])
        for name in [*(f"{kind}-kept" for kind in SPAN_KINDS), "numbers-changed"]:
            metric, kind = metrics()[name], name.partition("-")[0]
            flag = "changed-number" if name == "numbers-changed" else f"lost-{kind}"
            for test in results.tests:
                if total := results.value(results.systems_on(test)[0], test, kind):
                    kept = [results.counted(s, test, name, flag) for s in results.systems]
                    entries = [*kept, Number(total, ",.0f")]
                    table.add_column(metric.label, results.study.label(test), entries)
        table.notes.append(
            "A span survives if the output has it, or if the reference does without it too. A "
            "number survives if its value does, however it is written. It is changed if the output "
            "has another number in its place. A test has a column only for what it holds."
        )
        return table
