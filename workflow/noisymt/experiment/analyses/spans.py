"""How many of the source's links, handles, numbers and other spans survive."""

from noisymt.experiment.analyses import Analysis, ExperimentResults, View
from noisymt.experiment.analyses.tables import table_of_systems
from noisymt.metrics import metrics
from noisymt.report import Number, Table
from noisymt.text.spans import SPAN_KINDS


class Spans(Analysis):
    name = "spans"

    def shown_tests(self, view: View) -> list[str]:
        return view.study.open_tests()

    def table(self, results: ExperimentResults) -> Table:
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
