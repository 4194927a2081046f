"""What a comparison found, in a few computed sentences."""

import math
import statistics
from collections.abc import Iterator
from itertools import combinations

from noisymt.comparison.frames import CLEAN, DROP
from noisymt.comparison.presenting.sheet import Sheet, label_of
from noisymt.comparison.presenting.tables import by_cost
from noisymt.metrics.statistics import FEWEST_GROUPS
from noisymt.report import Number
from noisymt.report.wording import listed

RAREST_NAMED = 0.02  # Of the lines. The cost of a rarer kind is mostly chance.
FAR_MORE, FEWEST_FAILURES, MOST_OUTLIERS = 2, 5, 6
_FAILS = {
    "blank": "leaves {} blank",
    "refusal": "refuses {}",
    "commentary": "adds commentary to {}",
    "off-topic": "is off topic on {}",
    "wrong-language": "writes {} in the wrong language",
    "untranslated": "leaves {} untranslated",
    "shortened": "badly shortens {}",
    "runaway": "runs away on {}",
    "changed-number": "changes {}",
}


def out_of_step(sheet: Sheet) -> Iterator[str]:
    found = sheet.frames.shifts
    for system, test, first, last, offset in found[
        found["test"].isin([sheet.test, sheet.test + CLEAN])
    ].to_numpy():
        which = "clean output" if test.endswith(CLEAN) else "output"
        yield (
            f"The {which} of {system} is out of step with {sheet.title} from about line "
            f"{first:,} to line {last:,}: its line {first:,} translates line {first + offset:,}. "
            "Its scores are wrong until that is mended."
        )


def best(sheet: Sheet) -> Iterator[str]:
    for metric in sheet.metrics[:1]:
        first, *others = sheet.ranking(metric)
        score = f"{label_of(metric)}, {sheet.entry(first, metric)}"
        sentence = f"On {sheet.title}, {first} has {'the best' if others else 'this'} {score}"
        if level := sheet.level_with(first, metric):
            sentence += f"; {_are(level)} not significantly behind"
        elif others:
            sentence += ", significantly ahead of the others"
        yield f"{sentence}."


def robustness(sheet: Sheet) -> Iterator[str]:
    for metric in sheet.drop_metrics[:1]:
        yield from _losses(sheet, metric)
        yield from _costliest(sheet, metric)
    if not sheet.drop_metrics and (ranked := sheet.ranking("consistency")):
        first, *others = (f"{value:.1f} for {system}" for system, value in ranked.items())
        extent = f"from {first} down to {others[-1]}" if others else first
        yield f"On {sheet.title}, the consistency of the clean and the noisy output is {extent}."


def _losses(sheet: Sheet, metric: str) -> Iterator[str]:
    rows, style = sheet.by_drop(metric), sheet.style(metric)

    def loss(system: str) -> str:
        row = rows[system]
        drop = Number(row.drop, style, interval=(row.ci_low, row.ci_high))
        scores = f"from {row.clean:{style}} to {row.noisy:{style}}"
        return f"{drop.figure} {label_of(metric)}{drop.detail}, {scores}"

    least, *others = rows
    if not others:
        yield f"On {sheet.title}, {least} loses {loss(least)}."
        return
    sentence = f"On {sheet.title}, {least} loses least to noise: {loss(least)}. "
    if sheet.facts["lines"] < FEWEST_GROUPS:
        yield sentence + "The test has too few lines to tell whether that is significant."
    elif level := sheet.level_with(least, metric + DROP):
        yield sentence + f"That is not significantly less than for {listed(level, 4)}."
    else:
        yield sentence + "That is significantly less than for any other system."
    yield f"On {sheet.title}, {others[-1]} loses most: {loss(others[-1])}."


def _costliest(sheet: Sheet, metric: str) -> Iterator[str]:
    found, style = sheet.labels(metric), sheet.style(metric)
    fewest = RAREST_NAMED * sheet.facts["lines"]
    named = [label for label in by_cost(sheet, metric) if found[label]["lines"].iloc[0] >= fewest]
    for label in named[:1]:
        rows = found[label][["lines", "clean", "noisy", "cost"]].mean()
        if rows["cost"] > 0:
            by_rule = "found by rule " * bool(sheet.facts["labels_by_rule"])
            mean = "mean " * (len(found[label]) > 1)
            yield (
                f"On {sheet.title}, the costliest kind of noise {by_rule}on at least "
                f"{RAREST_NAMED:.0%} of the lines is {label}: "
                f"{rows['cost']:{style}} {label_of(metric)} with the other kinds held fixed. On "
                f"its {rows['lines']:,.0f} lines, the {mean}score goes from "
                f"{rows['clean']:{style}} to {rows['noisy']:{style}}."
            )


def outliers(sheet: Sheet) -> Iterator[str]:
    """Failures that one system has far more often than the rest, the most surprising first."""
    found = []
    for flag, counts, whole in sheet.failures() if sheet.systems[1:] else []:
        system = max(counts, key=counts.__getitem__)
        count, usual = (
            counts[system],
            statistics.median(n for s, n in counts.items() if s != system),
        )
        surprise = (count - usual) / math.sqrt(count + usual)
        if count >= max(FEWEST_FAILURES, FAR_MORE * usual) and surprise > 2:
            unit = (
                "numbers"
                if flag == "changed-number"
                else flag[5:]
                if flag.startswith("lost-")
                else "lines"
            )
            unit = {"mail": "mail addresses", "markup": "marks of markup"}.get(unit, unit)
            share = f"{count:,} of the {whole:,} {unit} ({100 * count / whole:.1f}%)"
            fails = _FAILS.get(flag, "loses {}").format(share)
            rest = f"the median of the others is {100 * usual / whole:.1f}%"
            found.append((surprise, f"On {sheet.title}, {system} {fails}; {rest}."))
    yield from (sentence for _, sentence in sorted(found, reverse=True)[:MOST_OUTLIERS])


def disagreement(sheet: Sheet) -> Iterator[str]:
    """Names the metric that ranks most unlike the first, and the pair that they differ most on."""
    found = []
    for other in sheet.metrics[1:]:
        one, two = (list(sheet.ranking(metric)) for metric in (sheet.metrics[0], other))
        pairs = list(combinations([system for system in one if system in two], 2))
        if swapped := [(a, b) for a, b in pairs if two.index(a) > two.index(b)]:
            pair = max(swapped, key=lambda p: (p[0] == one[0], two.index(p[0]) - two.index(p[1])))
            found.append((len(swapped), len(pairs), other, pair))
    for count, pairs_in_all, other, (ahead, behind) in sorted(found, reverse=True)[:1]:
        first = sheet.metrics[0]
        figures = [
            " to ".join(format(sheet.ranking(metric)[s], sheet.style(metric)) for s in pair)
            for metric, pair in [(first, (ahead, behind)), (other, (behind, ahead))]
        ]
        yield (
            f"On {sheet.title}, {label_of(first)} and {label_of(other)} rank {count} of the "
            f"{pairs_in_all} pairs of systems differently. {label_of(first)} has {ahead} ahead of "
            f"{behind}, {figures[0]}, and {label_of(other)} has the reverse, {figures[1]}."
        )


def _are(systems: list[str]) -> str:
    return f"{listed(systems, 4)} {'are' if systems[1:] else 'is'}"
