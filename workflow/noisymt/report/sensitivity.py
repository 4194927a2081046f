"""A stress test's table, figures and findings."""

from collections.abc import Iterator
from typing import Any

import pandas as pd

from noisymt.evaluation.sensitivity import sensitivities
from noisymt.noise.settings import NOISES
from noisymt.report import NONE, Entry, Number, Plot, Table, plots

FEWEST_WORDS = 0.5  # Percent. A kind of noise that changes fewer is named in no finding.
_NOTES = [
    "The noise is synthetic, and comes one kind at a time. Real noise may cost more or less.",
    "Masked consistency is the masked BLEU of the output against that for the text without noise. "
    "It shows change, and not quality: a system that rightly keeps capitals changes too. A rate is "
    "the share of words to change, and a kind of noise may find fewer.",
    "Cost is how much of it is lost for each 1% of words changed, at the lowest rate, with its 95% "
    "interval. A copy's cost is that of a system which only copies its source. Failures are those "
    "at the highest rate that the line does not have without noise, with their numbers of lines.",
]


def table(title: str, rows: pd.DataFrame) -> Table:
    rates, every = sorted(set(rows["rate"])), rows.set_index(["system", "noise", "rate"])
    costs: list[Any] = [
        row for system in rows["system"].unique() for row in _costs(_of(rows, system)).itertuples()
    ]
    shown = Table(title, ["system", "noise"], [[r.system, r.noise] for r in costs], 2, wraps=True)

    def column(name: str, rate: float) -> Iterator[Entry]:
        values = (every[name].get((row.system, row.noise, rate)) for row in costs)
        return (NONE if v is None else v if isinstance(v, str) else Number(v) for v in values)

    entries = (Number(r.cost, ".2f", interval=(r.cost_low, r.cost_high)) for r in costs)
    shown.add_column("", "cost", entries)
    shown.add_column("", "a copy's cost", (Number(r.copy_cost, ".2f") for r in costs))
    groups = {
        "% of words changed, by rate": "words_changed",
        "masked consistency, by rate": "masked_consistency",
    }
    for group, name in groups.items():
        for rate in rates:
            shown.add_column(group, f"{rate:g}", column(name, rate))
    shown.add_column("", "% of lines failed", column("failed", rates[-1]))
    shown.add_column("", "failures", (named or NONE for named in column("failures", rates[-1])))
    shown.notes += [*_NOTES, f"Lines: {(rows['lines'] + rows['unanswered']).iloc[0]:,}."]
    return shown


def figures(rows: pd.DataFrame) -> Iterator[Plot]:
    for system in rows["system"].unique():
        costs = _costs(_of(rows, system))
        figure, axes = plots.start(plots.WIDTH, 1.1 + 0.16 * len(costs), plots.drawable(system))
        places, colour = range(len(costs)), plots.COLOURS[0]
        axes.hlines(places, costs["cost_low"], costs["cost_high"], colour, linewidth=1)
        axes.scatter(costs["cost"], places, 16, colour, label="the system", zorder=3)
        axes.scatter(
            costs["copy_cost"], places, 30, "0.3", marker="|", label="a copy of the source"
        )
        axes.set_yticks(places, costs["noise"])
        axes.set(xlabel="masked BLEU lost for 1% of words", ylim=(len(costs) - 0.4, -0.6))
        axes.set_xlim(left=0)
        figure.legend(loc="outside lower center", ncols=2)
        caption = f"How much each kind of synthetic noise changes the output of {system}."
        yield Plot(system, f"{caption} Lines are 95% intervals.", figure)


def findings(rows: pd.DataFrame) -> Iterator[str]:
    for system in rows["system"].unique():
        of_system = _of(rows, system)
        costs = _costs(of_system).query(f"words_changed >= {FEWEST_WORDS}")
        if unanswered := of_system["unanswered"].iloc[0]:
            yield f"Even without noise, {unanswered:,} lines of {system} are blank, and left out."
        if (costs["cost_low"] > 0).any():
            yield (
                f"For each 1% of words with synthetic noise, the output of {system} changes by "
                f"{_range(costs['cost'])} points of masked BLEU, and a copy of the source by "
                f"{_range(costs['copy_cost'])}, depending on the kind. "
                "That does not tell which kinds cost most in real posts."
            )
        elif not (of_system["masked_consistency"] < 99.99).any():
            yield f"No synthetic noise changes the words that {system} writes."
        else:
            yield f"There are too few lines, or seeds, to measure what noise costs {system}."
        worst = of_system.sort_values("failed", kind="stable").iloc[-1]
        if worst["failed"]:
            yield (
                f"With synthetic {worst['noise']} in {worst['words_changed']:.0f}% of the words, "
                f"{system} newly fails on {worst['failed']:.1f}% of the lines: {worst['failures']}."
            )


def _of(rows: pd.DataFrame, system: str) -> pd.DataFrame:
    return rows[rows["system"] == system]


def _costs(rows: pd.DataFrame) -> pd.DataFrame:
    """In the kinds' own order. Their order by cost is little better than chance at the real one."""
    return sensitivities(rows).sort_values("noise", key=lambda kinds: kinds.map(NOISES.index))


def _range(costs: "pd.Series[float]") -> str:
    return f"{costs.min():.2f} to {costs.max():.2f}"
