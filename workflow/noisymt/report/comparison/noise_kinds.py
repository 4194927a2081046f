"""What each kind of noise costs, or how systems score on it where there is no drop."""

import math
from dataclasses import replace
from statistics import fmean

import pandas as pd

from noisymt.evaluation.resampling import FEWEST_DOCUMENTS
from noisymt.evaluation.results import Results
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.cells import (
    entry,
    estimate_notes,
    estimated,
    interval_note,
    sentences,
    size_note,
    units,
)


def labels(results: Results) -> Table:
    """A row for each label, with means over the systems. robustness.tsv has each system's."""
    if not results.drop_metrics and (kinds := _scored_kinds(results)):
        return _scores(results, kinds)
    clean, drop, cost = (estimated(heading, results) for heading in ("clean", "drop", "cost"))
    header = ["kind of noise", "lines", clean, "noisy", drop, cost, "costs most to", f"its {cost}"]
    table = Table("What each kind of noise costs", header, [])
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
        f"{results.metric(metric).label} on the lines with each kind, as a mean over the systems. "
        "A line may have several kinds, so the cost is what a kind adds to the drop with the "
        "others held fixed. Where every line has exactly one of some kinds, each one's cost is "
        "against the rest of those. The last columns give the system with the highest cost, and "
        "its 95% interval."
    )
    table.notes += [*estimate_notes(results), *_notes(results, metric)]
    return table


def _scored_kinds(results: Results) -> dict[str, int]:
    """The lines of each kind that is common enough for an interval, the commonest first."""
    if not results.metrics:
        return {}
    sure = results.scores.dropna(subset="ci_low")
    parts = sure[sure["metric"] == results.metrics[0]]["test"].unique()
    return {
        kind: round(lines.value)
        for kind in (part.partition("/")[2] for part in parts)
        if kind and kind not in results.facts.subsets
        if (lines := results.score(results.systems[0], "lines", f"{results.test}/{kind}"))
    }


def _scores(results: Results, kinds: dict[str, int]) -> Table:
    metric = results.metrics[0]
    systems, label = list(results.ranking(metric)), results.metric(metric).label
    table = Table("Scores on each kind of noise", ["kind of noise", "lines", "mean"], [])
    tests = {"": results.test} | {kind: f"{results.test}/{kind}" for kind in kinds}
    means = {k: fmean(results.ranking(metric, systems, t).values()) for k, t in tests.items()}
    order = ["", *sorted(kinds, key=lambda kind: results.metric(metric).sign * means[kind])]
    for kind in order:
        link = sentences(results, group=kind) if kind else ""
        lines = Number(kinds.get(kind, results.facts.lines), ",", link=link)
        table.rows.append([kind or "all lines", lines, Number(means[kind], results.style(metric))])
    for system in systems:
        cells = {kind: entry(results, system, metric, tests[kind]) for kind in order}
        for kind, cell in cells.items():
            if kind and isinstance(cell, Number):
                cells[kind] = replace(cell, link=sentences(results, system=system, group=kind))
        table.add_column(label, system, cells.values())
    table.notes += [
        f"{label} on the lines with each kind, the worst mean over the systems first. These lines "
        "differ in other ways too, so a bad score is not the kind's cost. To measure that, give "
        "each system's translation of the clean source.",
        interval_note(results.seeds),
        *_notes(results, metric),
    ]
    return table


def _notes(results: Results, metric: str) -> list[str]:
    notes = [f"Kinds in under {FEWEST_DOCUMENTS} {units(results)} of {results.title} are left out."]
    if results.facts.labels_by_rule:
        notes.append(f"The kinds in {results.title} were found by rule, from its two sources.")
    signature = f"{results.metric(metric).label}: {results.signature(metric)}."
    return [*notes, size_note(results), signature]


def costs_by_kind(results: Results) -> dict[str, dict[str, Number]]:
    """Each kind's cost to each system, the costliest kind first. A system's highest is bold."""
    style = results.style(metric := results.drop_metrics[0])
    kinds = {k: rows for k, rows in by_cost(results, metric).items() if rows["cost"].notna().all()}
    highest = pd.DataFrame({kind: rows["cost"] for kind, rows in kinds.items()}).max(axis=1)
    return {
        kind: {
            str(system): Number(
                row["cost"],
                style,
                interval=(row["cost_low"], row["cost_high"]),
                is_bold=row["cost"] == highest[str(system)] > 0,
                link=sentences(results, system=str(system), group=kind, sort="drop"),
            )
            for system, row in rows.iterrows()
        }
        for kind, rows in kinds.items()
    }


def by_cost(results: Results, metric: str) -> dict[str, pd.DataFrame]:
    """Each label's drops by system, the costliest label first."""

    def place(item: tuple[str, pd.DataFrame]) -> float:
        cost = item[1]["cost"].mean()
        return math.inf if math.isnan(cost) else -cost

    return dict(sorted(results.labels(metric).items(), key=place))
