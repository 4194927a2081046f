"""The tables of a comparison. Each is of one test, and `joined` makes one table of several."""

from collections.abc import Mapping

from noisymt.evaluation.catalogue import CONSISTENCY
from noisymt.evaluation.counts import CLEAN, DROP, Key
from noisymt.evaluation.results import ANSWERED, MASKED, Results
from noisymt.evaluation.significance import estimate
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.cells import (
    bold_note,
    entry,
    estimate_notes,
    estimated,
    failures,
    interval_note,
    sample_notes,
    sentences,
    size_note,
    unit_of,
)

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


def summary(results: Results) -> Table:
    """For a terminal."""
    table = _of_systems("", systems := results.systems)
    for metric in results.metrics:
        if metric != "chrf++":
            entries = [entry(results, system, metric) for system in systems]
            table.add_column("", results.metric(metric).label, entries)
    if results.drop_metrics:
        metric = results.drop_metrics[0]
        rows, style, label = results.drops(metric), results.style(metric), _label(results, metric)
        for side, heading in {"clean": f"clean {label}", "drop": f"{label} drop"}.items():
            scores = [Number(getattr(rows[s], side), style) if s in rows else NONE for s in systems]
            table.add_column("", estimated(heading, results), scores)
    _add_consistency(table, results, systems)
    lines, runs = results.noisy_flags.groupby("system")["line"].nunique(), results.facts.runs
    means = (sum(lines.get(run, 0) for run in runs[s]) / len(runs[s]) for s in systems)
    table.add_column("", "flagged lines", [Number(mean, ",.0f") for mean in means])
    return table


def ranking(results: Results) -> Table:
    table = _of_systems("Ranking", systems := results.systems)
    for metric in results.metrics:
        leaders = results.leaders(metric) if results.has_pairs else []
        entries = [entry(results, s, metric, is_bold=s in leaders) for s in systems]
        table.add_column("all lines", _label(results, metric), entries, main=True)
    if left_out := results.facts.lines - results.facts.answered:
        for metric in results.metrics:
            entries = [entry(results, s, metric, results.test + ANSWERED) for s in systems]
            table.add_column("answered lines", _label(results, metric), entries)
    if results.has_intervals:
        table.notes.append(interval_note(results.seeds))
    if results.has_pairs and results.metrics:
        table.add_column("", "rank", [_rank(results, system) for system in systems])
        table.notes += [
            bold_note("the best on all lines"),
            f"A rank spans the places that the significant differences in "
            f"{_label(results, results.metrics[0])} leave open.",
        ]
    if results.drop_metrics:
        table.notes.append(f"{results.title} is scored from its noisy source.")
    table.notes.append(size_note(results))
    if left_out:
        table.notes.append(
            f"The answered lines leave out the {left_out:,} that any system refused or left blank."
        )
    table.notes += _signatures(results, results.metrics)
    return table


def _rank(results: Results, system: str) -> Entry:
    if not (row := results.rank(system, results.metrics[0])):
        return NONE
    return Number(row.rank_best, ".0f", worst=row.rank_worst)


def drops(results: Results) -> Table:
    metrics = list(dict.fromkeys(filter(None, [results.fair_drop_metric, *results.drop_metrics])))
    ranked = [system for metric in metrics for system in results.drops(metric)]
    systems = list(dict.fromkeys([*ranked, *results.ranking(CONSISTENCY)]))
    table = _of_systems("What each system loses to noise", systems)
    for metric in metrics:
        rows, style, label = results.drops(metric), results.style(metric), _label(results, metric)
        for side, heading in {"clean": estimated("clean", results), "noisy": "noisy"}.items():
            scores = [Number(getattr(rows[s], side), style) if s in rows else NONE for s in systems]
            table.add_column(label, heading, scores)
        leaders = results.leaders(metric + DROP)
        lost = [entry(results, s, metric + DROP, is_bold=s in leaders) for s in systems]
        table.add_column(label, estimated("drop", results), lost)
    table.notes += estimate_notes(results)
    if metrics:
        table.notes.append(
            "The drop is how much worse the noisy score is than the clean one. A bad system has "
            "little to lose, so read both scores."
        )
    if metrics and results.has_intervals:
        table.notes += [interval_note(results.seeds), bold_note("the least drop")]
    if MASKED in metrics:
        table.notes.append(
            f"{results.metric(MASKED).meaning} It orders this table, as copying what only the "
            "noisy source has cannot make its drop smaller."
        )
    if _add_consistency(table, results, systems):
        table.notes.append(results.metric(CONSISTENCY).meaning)
    if "bleu" in metrics:
        shares = (_share_lost(results, system) for system in systems)
        table.add_column("", estimated("% of clean BLEU lost", results), shares)
    signed = [metric + DROP for metric in metrics] or [CONSISTENCY]
    table.notes += [size_note(results), *_signatures(results, signed)]
    return table


def _share_lost(results: Results, system: str) -> Entry:
    """A weak system has few points to lose, so its drop is also set against its clean score."""
    if system not in results.drops("bleu"):
        return NONE
    drop, clean = (estimate(results.counts, Key(system, "bleu" + end)) for end in (DROP, CLEAN))
    if not clean.resamples.mean(axis=0).all():
        return NONE
    share = drop.percentage_of(clean)
    return Number(share.value, "z.0f", interval=share.interval())


def _add_consistency(table: Table, results: Results, systems: list[str]) -> bool:
    if has_any := bool(results.ranking(CONSISTENCY)):
        entries = [entry(results, system, CONSISTENCY) for system in systems]
        table.add_column("", estimated(CONSISTENCY, results), entries)
    return has_any


def flags(results: Results) -> Table:
    table = _of_systems("Failures by name", results.systems)
    spans, meanings = {}, []
    for flag, counts, whole in failures(results):
        if (unit := unit_of(flag)) == "lines":
            group, heading = "% of lines", flag
            meanings.append(f"{flag}: {_MEANINGS[flag]}.")
        else:
            group, heading = "% changed" if flag == "changed-number" else "% of spans lost", unit
            spans[unit] = whole
        shares = [
            Number(100 * n / whole, link=sentences(results, system=system, flag=flag) if n else "")
            for system, n in counts.items()
        ]
        table.add_column(group, heading, shares)
    table.notes.append(
        "A failure that no system has on a test is not shown for it. A blank or a refusal counts "
        "as no other failure. Rules find the failures, and can err."
    )
    if results.seeds > 1:
        table.notes.append("The figures are means over seeds, and link to the first seed's lines.")
    table.notes += [*meanings, f"{results.title} has {results.facts.lines:,} lines."]
    if spans:
        counted = ", ".join(f"{kind} {count:,}" for kind, count in spans.items())
        table.notes.append(f"Spans in {results.title}: {counted}.")
    return table


def _label(results: Results, metric: str) -> str:
    return results.metric(metric).label


def _signatures(results: Results, metrics: list[str]) -> list[str]:
    signatures = {_label(results, m.removesuffix(DROP)): results.signature(m) for m in metrics}
    signed = [f"{label}: {signature}." for label, signature in signatures.items() if signature]
    return [*sample_notes("".join(signed)), *signed]


def _of_systems(title: str, systems: list[str]) -> Table:
    return Table(title, ["system"], [[system] for system in systems])


def joined(tables: Mapping[str, Table]) -> Table:
    """One table with a column for the test, from the same table of each of several tests."""
    [first, *_] = tables.values()
    filled = {test: table for test, table in tables.items() if not table.is_empty}
    groups = {
        heading: table.grouped.get(at)
        for table in [*filled.values(), first]
        for at, heading in enumerate(table.header)
    }
    order = list(dict.fromkeys(group and group[0] for group in groups.values()))
    header = sorted(groups, key=lambda h: order.index((group := groups[h]) and group[0]))
    whole = Table(next(iter(filled.values()), first).title, ["test", *header], [], text_columns=2)
    whole.grouped = {at: group for at, h in enumerate(header, 1) if (group := groups[h])}
    for test, table in filled.items():
        rows = (dict(zip(table.header, row, strict=True)) for row in table.rows)
        whole.rows += [[test, *(row.get(heading, NONE) for heading in header)] for row in rows]
    whole.notes = list(dict.fromkeys(note for table in filled.values() for note in table.notes))
    return whole
