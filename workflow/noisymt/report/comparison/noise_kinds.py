"""What each kind of noise costs."""

import math

import pandas as pd

from noisymt.evaluation.resampling import FEWEST_DOCUMENTS
from noisymt.evaluation.results import Results
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.cells import sentences, size_note, units


def labels(results: Results) -> Table:
    """A row for each label, with means over the systems. robustness.tsv has each system's."""
    header = ["kind of noise", "lines", "clean", "noisy", "drop", "cost"]
    table = Table("What each kind of noise costs", [*header, "costs most to", "its cost"], [])
    if not results.drop_metrics:
        return table
    style = results.style(metric := results.drop_metrics[0])
    for label, rows in by_cost(results, metric).items():
        means = [Number(rows[column].mean(), style) for column in ("clean", "noisy", "drop")]
        costs: list[Entry] = [NONE] * 3
        if rows["cost"].notna().all():
            worst = rows.sort_values("cost").iloc[-1]
            highest = Number(worst["cost"], style, interval=(worst["cost_low"], worst["cost_high"]))
            costs = [Number(rows["cost"].mean(), style), str(worst.name), highest]
        lines = Number(rows["lines"].iloc[0], ",", link=sentences(results, group=label))
        table.rows.append([label, lines, *means, *costs])
    table.notes.append(
        f"{results.metric(metric).label} on the lines with each kind, as a mean over the systems. A "
        "line may have several kinds, so the cost is what a kind adds to the drop with the others "
        "held fixed. Where every line has exactly one of some kinds, each one's cost is against "
        "the rest of those. The last columns give the system with the highest cost, and its 95% "
        "interval."
    )
    fewest = f"{FEWEST_DOCUMENTS} {units(results)}"
    table.notes.append(f"Kinds in under {fewest} of {results.title} are left out.")
    if results.facts.labels_by_rule:
        table.notes.append(
            f"The kinds in {results.title} were found by rule, from its two sources."
        )
    signature = f"{results.metric(metric).label}: {results.signature(metric)}."
    table.notes += [size_note(results), signature]
    return table


def by_cost(results: Results, metric: str) -> dict[str, pd.DataFrame]:
    """Each label's drops by system, the costliest label first."""

    def place(item: tuple[str, pd.DataFrame]) -> float:
        cost = item[1]["cost"].mean()
        return math.inf if math.isnan(cost) else -cost

    return dict(sorted(results.labels(metric).items(), key=place))
