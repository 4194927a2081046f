"""The tables of a comparison. Each is of one test, and `joined` makes one table of several."""

import math
from collections.abc import Mapping

from noisymt.evaluation.frames import ANSWERED, DROP
from noisymt.metrics.statistics import FEWEST_GROUPS
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.sheet import Sheet, label_of

_MEANINGS = {
    "blank": "no output",
    "refusal": "declines to translate",
    "commentary": "adds remarks",
    "off-topic": "unrelated to its line",
    "wrong-language": "not in the target language",
    "untranslated": "mostly the source's words",
    "shortened": "under 0.4 of the reference's length",
    "runaway": "repeats itself",
}


def summary(sheet: Sheet) -> Table:
    """For a terminal."""
    table = _of_systems("", systems := sheet.systems)
    for metric in [own for own in sheet.metrics if own != "chrf++"]:
        table.add_column("", label_of(metric), [sheet.entry(s, metric) for s in systems], True)
    for metric in sheet.drop_metrics[:1]:
        rows, style = sheet.by_drop(metric), sheet.style(metric)
        for column in ("clean", "drop"):
            heading = (
                f"{label_of(metric)} drop" if column == "drop" else f"clean {label_of(metric)}"
            )
            table.add_column(
                "", heading, [Number(getattr(rows[s], column), style) for s in systems], True
            )
    if sheet.ranking("consistency"):
        table.add_column("", "consistency", [sheet.entry(s, "consistency") for s in systems], True)
    own = sheet.frames.flags
    flagged = own[own["test"] == sheet.test].groupby("system")["line"].nunique()
    table.add_column("", "flagged lines", [Number(flagged.get(s, 0), ",") for s in systems], True)
    return table


def ranking(sheet: Sheet) -> Table:
    table = _of_systems("Ranking", sheet.systems)
    for metric in sheet.metrics:
        best = next(iter(sheet.ranking(metric)))
        leaders = [best, *sheet.level_with(best, metric)] * sheet.has_rivals
        entries = [sheet.entry(s, metric, is_bold=s in leaders) for s in sheet.systems]
        table.add_column("all lines", label_of(metric), entries, main=True)
    left_out = sheet.facts["lines"] - sheet.facts["answered"]
    for metric in sheet.metrics if left_out else []:
        entries = [sheet.entry(system, metric, ANSWERED) for system in sheet.systems]
        table.add_column("answered lines", label_of(metric), entries)
    bold = (
        "Bold marks the best on all lines, and those not significantly worse (approximate "
        "randomisation, Holm-corrected, p < 0.05)."
    )
    table.notes += ["± is a 95% interval."] * sheet.has_intervals + [bold] * sheet.has_rivals
    table.notes += [f"{sheet.title} is scored from its noisy source."] * bool(sheet.drop_metrics)
    answered = (
        f"The answered lines leave out the {left_out:,} that any system refused or left blank."
    )
    table.notes += [_size(sheet), *[answered] * bool(left_out), *_signatures(sheet, sheet.metrics)]
    return table


def drops(sheet: Sheet) -> Table:
    consistent = sheet.ranking("consistency")
    ranked = [system for metric in sheet.drop_metrics for system in sheet.by_drop(metric)]
    table = _of_systems(
        "What each system loses to noise", systems := list(dict.fromkeys([*ranked, *consistent]))
    )
    for metric in sheet.drop_metrics:
        rows, style = sheet.by_drop(metric), sheet.style(metric)
        leaders = [least := next(iter(rows)), *sheet.level_with(least, metric + DROP)]
        for side in ("clean", "noisy"):
            entries = [
                Number(getattr(rows[s], side), style) if s in rows else NONE for s in systems
            ]
            table.add_column(label_of(metric), side, entries)
        lost = {
            s: Number(r.drop, style, interval=(r.ci_low, r.ci_high), is_bold=s in leaders)
            for s, r in rows.items()
        }
        table.add_column(label_of(metric), "drop", [lost.get(s, NONE) for s in systems])
    if sheet.drop_metrics:
        table.notes.append(
            "The drop is how much worse the noisy score is than the clean one, with its 95% paired "
            "bootstrap interval. Bold marks the least drop, and those not significantly larger "
            "(Holm-corrected, p < 0.05). A bad system has little to lose, so read both scores."
        )
    if consistent:
        table.add_column("", "consistency", [sheet.entry(s, "consistency") for s in systems], True)
        table.notes.append(
            "Consistency is the BLEU of the noisy source's output against the clean source's."
        )
    table.notes += [_size(sheet), *_signatures(sheet, sheet.drop_metrics or ["consistency"])]
    return table


def labels(sheet: Sheet) -> Table:
    """A row for each label, with means over the systems. robustness.tsv has each system's."""
    header = ["kind of noise", "lines", "clean", "noisy", "drop", "cost"]
    header += ["costs most to", "its cost"]
    table = Table("What each kind of noise costs", header, [])
    for metric in sheet.drop_metrics[:1]:
        style, found = sheet.style(metric), sheet.labels(metric)
        for label in by_cost(sheet, metric):
            rows = found[label]
            means = [Number(rows[column].mean(), style) for column in header[2:5]]
            costs: list[Entry] = [NONE] * 3
            if rows["cost"].notna().all():
                worst = rows.sort_values("cost").iloc[-1]
                own = Number(worst["cost"], style, interval=(worst["cost_low"], worst["cost_high"]))
                costs = [Number(rows["cost"].mean(), style), str(worst.name), own]
            lines = Number(rows["lines"].iloc[0], ",", link=sheet.address(group=label))
            table.rows.append([label, lines, *means, *costs])
        table.notes.append(
            f"{label_of(metric)} on the lines with each kind, as a mean over the systems. A line "
            "may have several kinds, so the cost is what a kind adds to the drop with the others "
            "held fixed. The last columns give the system with the highest cost. Kinds on under "
            f"{FEWEST_GROUPS} lines are left out."
        )
        if sheet.facts["labels_by_rule"]:
            table.notes.append(
                f"The kinds in {sheet.title} were found by rule, from its two sources."
            )
        table.notes += [
            "Brackets hold a 95% interval.",
            _size(sheet),
            *_signatures(sheet, [metric]),
        ]
    return table


def by_cost(sheet: Sheet, metric: str) -> list[str]:
    costs = {label: rows["cost"].mean() for label, rows in sheet.labels(metric).items()}
    return sorted(costs, key=lambda label: math.inf if math.isnan(costs[label]) else -costs[label])


def flags(sheet: Sheet) -> Table:
    table = _of_systems("Failures by name", sheet.systems)
    spans, meanings = {}, []
    for flag, counts, whole in sheet.failures():
        group, heading = "% of lines", flag
        if flag.startswith(("lost-", "changed-")):
            group, heading = (
                ("% of spans lost", flag[5:]) if flag[0] == "l" else ("% changed", "numbers")
            )
            spans[heading] = whole
        else:
            meanings.append(f"{flag}: {_MEANINGS[flag]}.")
        links = {s: sheet.address(system=s, flag=flag) for s in sheet.systems if counts[s]}
        shares = [Number(100 * counts[s] / whole, link=links.get(s, "")) for s in sheet.systems]
        table.add_column(group, heading, shares)
    table.notes.append(
        "A failure that no system has on a test is not shown for it. A blank or a refusal counts "
        "as no other failure. Rules find the failures, and can err."
    )
    counted = ", ".join(f"{kind} {count:,}" for kind, count in spans.items())
    table.notes += [*meanings, _size(sheet), *[f"Spans in {sheet.title}: {counted}."] * bool(spans)]
    return table


def _size(sheet: Sheet) -> str:
    return f"{sheet.title} has {sheet.facts['lines']:,} lines."


def _signatures(sheet: Sheet, metrics: list[str]) -> list[str]:
    return [f"{label_of(m)}: {sheet.signature(m)}." for m in metrics if sheet.signature(m)]


def _of_systems(title: str, systems: list[str]) -> Table:
    return Table(title, ["system"], [[system] for system in systems])


def joined(tables: Mapping[str, Table]) -> Table:
    """One table with a column for the test, from the same table of each of several tests."""
    [first, *_] = tables.values()
    having = {test: table for test, table in tables.items() if table.rows and table.header[1:]}
    groups = {
        h: t.grouped.get(at) for t in [*having.values(), first] for at, h in enumerate(t.header)
    }
    order = list(dict.fromkeys(group and group[0] for group in groups.values()))
    header = sorted(groups, key=lambda h: order.index((group := groups[h]) and group[0]))
    whole = Table(first.title, ["test", *header], [], text_columns=2)
    whole.grouped = {at: group for at, h in enumerate(header, 1) if (group := groups[h])}
    for test, table in having.items():
        rows = (dict(zip(table.header, row, strict=True)) for row in table.rows)
        whole.rows += [[test, *(row.get(heading, NONE) for heading in header)] for row in rows]
    whole.notes = list(dict.fromkeys(note for table in having.values() for note in table.notes))
    return whole
