"""Where each lead and each drop comes from: a table, a figure, and the words for a finding."""

from collections.abc import Iterable, Iterator

import numpy as np

from noisymt.evaluation.causes import CAUSES
from noisymt.evaluation.counts import DROP, Key
from noisymt.evaluation.gaps import GapRow, decisive_line
from noisymt.evaluation.results import MASKED, WORDS, Results
from noisymt.report import NONE, Entry, Number, Table
from noisymt.report.comparison.cells import estimate_notes, estimated, interval_note, sentences
from noisymt.report.page import Finding
from noisymt.report.plots import COLOURS, GUIDE, PAGE_WIDTH, Plot, drawable, start
from noisymt.report.wording import listed

UNFLAGGED = CAUSES[-1]
NAMED_FROM = 0.1  # Of a gap.
MOST_NAMED = 2
_LINES_WITH = {
    "blank": "a blank",
    "refusal": "a refusal",
    "commentary": "commentary",
    "off-topic": "an off-topic output",
    "wrong-language": "the wrong language",
    "untranslated": "untranslated text",
    "shortened": "a shortened output",
    "runaway": "a runaway",
    "changed-number": "a changed number",
    "lost-span": "a lost span",
    UNFLAGGED: "no failure",
}
_WITHOUT = {MASKED: "spans", WORDS: "case or punctuation"}

Shares = dict[str, GapRow]  # By cause.


def shares_of(results: Results, metric: str, system: str, other: str = "") -> Shares:
    rows = (row for row in results.rows.gaps if row.system == system and row.other == other)
    return {row.cause: row for row in rows if row.metric == metric}


def _leads(results: Results) -> dict[str, Shares]:
    """Of the best system over each other."""
    if not (results.metrics and results.has_pairs):
        return {}
    best, *others = results.ranking(metric := results.metrics[0])
    return {
        other: shares for other in others if (shares := shares_of(results, metric, best, other))
    }


def _drops(results: Results) -> dict[str, Shares]:
    metric = next(iter(results.drop_metrics), "")
    return {
        s: shares for s in results.drops(metric) if (shares := shares_of(results, metric + DROP, s))
    }


def _without(results: Results, metric: str, system: str, other: str = "") -> dict[str, float]:
    """What is left of a gap in BLEU, by what is taken away."""
    ending = DROP if metric.endswith(DROP) else ""
    left = {}
    for variant, removed in _WITHOUT.items() if metric == "bleu" + ending else ():
        values = results.ranking(variant + ending)
        left[removed] = values[system] - values.get(other, 0)
    return left


def _share(row: GapRow, style: str, link: str = "") -> Number:
    return Number(row.share, style, interval=(row.ci_low, row.ci_high), link=link)


def _table(results: Results, title: str, first: str, whole: str, gaps: dict[str, Shares]) -> Table:
    table = Table(title, [first], [[name] for name in gaps])
    if not gaps:
        return table
    [metric] = {shares[UNFLAGGED].metric for shares in gaps.values()}
    style, label = results.style(metric), results.metric(metric).label
    totals = [Number(sum(row.share for row in each.values()), style) for each in gaps.values()]
    table.add_column(label, whole, totals, main=True)

    def share(row: GapRow | None) -> Entry:
        if not row:
            return NONE
        view = {"system": row.system, "other": row.other, "cause": row.cause}
        return _share(row, style, sentences(results, **{k: v for k, v in view.items() if v}))

    for cause in _causes_in(gaps.values()):
        entries = [share(shares.get(cause)) for shares in gaps.values()]
        table.add_column("share, by what happened on the line", cause, entries, main=True)
    rows = (shares[UNFLAGGED] for shares in gaps.values())
    left = [_without(results, metric, row.system, row.other) for row in rows]
    for removed in left[0]:
        table.add_column("left without", removed, [Number(each[removed], style) for each in left])
    table.notes.append(
        "The shares add up to the whole. A line counts under its first failure, in this order: "
        f"{', '.join(CAUSES[:-1])}. A line with none is unflagged."
    )
    if results.has_intervals:
        table.notes.append(interval_note(results.seeds))
    return table


def _causes_in(gaps: Iterable[Shares]) -> list[str]:
    present = {cause for shares in gaps for cause in shares}
    return [cause for cause in (UNFLAGGED, *CAUSES[:-1]) if cause in present]


def leads_table(results: Results) -> Table:
    table = _table(results, "Where the lead comes from", "over", "lead", gaps := _leads(results))
    if gaps:
        best = results.systems[0]
        table.notes.insert(
            0, f"On {results.title}, the lead is that of {best}, and a failure is either system's."
        )
    return table


def drops_table(results: Results) -> Table:
    whole = estimated("drop", results)
    table = _table(results, "Where each drop comes from", "system", whole, _drops(results))
    table.notes.insert(0, "A failure is that of the output from the noisy source.")
    table.notes += estimate_notes(results)
    return table


def leads_figure(results: Results) -> Iterator[Plot]:
    if gaps := _leads(results):
        label, best = results.metric(results.metrics[0]).label, results.systems[0]
        caption = (
            f"The lead of {best} over each other system on {results.title}, in {label}, by what "
            "happened on each line. A share to the left of 0 works against the lead."
        )
        yield Plot("leads", caption, _bars(results, f"lead of {drawable(best)}, in {label}", gaps))


def drops_figure(results: Results) -> Iterator[Plot]:
    if gaps := _drops(results):
        label, drop = results.metric(results.drop_metrics[0]).label, estimated("drop", results)
        caption = (
            f"Each system's {drop} on {results.title}, in {label}, by what happened on each line."
        )
        yield Plot("drop-causes", caption, _bars(results, f"{drop} in {label}", gaps))


def _colours(results: Results) -> dict[str, str]:
    """The largest causes have a colour each, which is the same in both figures of a test."""
    gaps = [*_leads(results).values(), *_drops(results).values()]
    rows = sorted((row for each in gaps for row in each.values()), key=lambda row: -abs(row.share))
    largest = dict.fromkeys(row.cause for row in rows if row.cause != UNFLAGGED)
    return {UNFLAGGED: "0.75", **dict(zip(largest, COLOURS[:-1], strict=False))}


def _bars(results: Results, unit: str, gaps: dict[str, Shares]) -> object:
    causes, colours = _causes_in(gaps.values()), _colours(results)
    shares = {c: np.array([s[c].share if c in s else 0 for s in gaps.values()]) for c in causes}
    drawn = {cause: shares[cause] for cause in colours if cause in shares}
    if rest := [shares[cause] for cause in causes if cause not in colours]:
        drawn["other failures"] = np.sum(rest, axis=0)
    figure, axes = start(PAGE_WIDTH, 1.25 + 0.16 * len(gaps), drawable(results.title))
    axes.use_sticky_edges = False
    right, left, places = np.zeros(len(gaps)), np.zeros(len(gaps)), range(len(gaps))
    for cause, values in drawn.items():
        starts = np.where(values < 0, left, right)
        axes.barh(places, values, 0.7, starts, color=colours.get(cause, "0.45"), label=cause)
        right, left = right + values.clip(min=0), left + values.clip(max=0)
    axes.axvline(0, **GUIDE)
    axes.set_yticks(places, [drawable(name) for name in gaps])
    axes.set(xlabel=unit, ylim=(len(gaps) - 0.4, -0.6))
    figure.legend(loc="outside lower center", ncols=4)
    return figure


def why(results: Results, system: str, other: str) -> str:
    """Sentences on a lead, with its large shares."""
    metric = results.metrics[0]
    shares, style = shares_of(results, metric, system, other), results.style(metric)
    sign = results.metric(metric).sign
    gap = sign * sum(row.share for row in shares.values())
    failures = sorted(
        (shares[cause] for cause in shares.keys() - {UNFLAGGED}), key=lambda row: -abs(row.share)
    )
    named = [row for row in failures[:MOST_NAMED] if abs(row.share) >= NAMED_FROM * abs(gap)]

    def part(row: GapRow, verb: str = "") -> str:
        lines = f"{row.lines:,.0f} {'line' if row.lines == 1 else 'lines'}"
        return f"{sign * row.share:{style}} {verb}from the {lines} with {_LINES_WITH[row.cause]}"

    first, *rest = [*named, shares[UNFLAGGED]]
    parts = [part(first, "comes "), *map(part, rest)]
    if (
        abs(remainder := sign * sum(row.share for row in failures[len(named) :]))
        >= NAMED_FROM * abs(gap) / 2
    ):
        parts.insert(len(named) or 1, f"{remainder:{style}} from other failures")
    text = (
        f"Of that lead, {listed(parts)}."
        if failures
        else "Neither system has a failure on any line."
    )
    left = _without(results, metric, system, other)
    if parts := [f"{value:{style}} without {removed}" for removed, value in left.items()]:
        text += f" Scored again, the lead is {listed(parts)}."
    return text


def decisive_lines(results: Results) -> Iterator[str]:
    """One runaway output can outweigh hundreds of good ones."""
    if not (results.metrics and results.is_sound(metric := results.metrics[0])):
        return
    label, style, moved = results.metric(metric).label, results.style(metric), []
    for system in results.ranking(metric):
        statistics = results.counts.statistics[Key(system, metric)]
        for run, counted in zip(results.facts.runs[system], statistics, strict=True):
            if decisive := decisive_line(counted):
                moved.append(
                    (abs(decisive[1] - counted.value()), system, run, counted.value(), *decisive)
                )
    if moved:
        _, system, run, value, line, without = max(moved)
        text = (
            f"On {results.title}, one line moves a score: without line {line:,}, the {label} of "
            f"{run} would be {without:{style}}, and not {value:{style}}."
        )
        if others := [row[2] for row in moved if row[2] != run]:
            text += f" One line moves it by a point for {listed(others, 3)} too."
        yield Finding.of(text, sentences=sentences(results, system=system, line=str(line)))
