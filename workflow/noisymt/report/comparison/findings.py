"""What a comparison found, in a few computed sentences."""

import math
import statistics
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

from noisymt.evaluation.frames import CLEAN, DROP, OF_A_LINE, UNANSWERED
from noisymt.metrics.statistics import FEWEST_GROUPS
from noisymt.report import Number
from noisymt.report.comparison.sheet import Sheet, label_of
from noisymt.report.comparison.tables import by_cost
from noisymt.report.page import Finding
from noisymt.report.wording import listed

RAREST_NAMED = 0.02  # Of the lines. The cost of a rarer kind is mostly chance.
FAR_MORE, FEWEST_FAILURES, MOST_OUTLIERS = 2, 5, 6
OFTEN_IN_LINES, OFTEN_IN_SPANS = 0.1, 0.5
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
    for ending, which in [("", "output"), (CLEAN, "clean output")]:
        found = sheet.frames.shifts[sheet.frames.shifts["test"] == sheet.test + ending]
        if len(found) == len(sheet.systems) > 1:
            yield (
                f"On {sheet.title}, every {which} is out of step with the reference, or with the "
                f"others, from about line {found['first'].min():,}. A file may have lost or gained "
                "a line there, and the scores are wrong until that is mended."
            )
            continue
        for system, _, first, last, offset in found.to_numpy():
            text = (
                f"The {which} of {system} is out of step with {sheet.title} from about line "
                f"{first:,} to line {last:,}: its line {first:,} translates line "
                f"{first + offset:,}. Its scores are wrong until that is mended."
            )
            yield Finding.of(text, sentences=sheet.address(system=system, line=str(first)))


def best(sheet: Sheet) -> Iterator[str]:
    for metric in sheet.metrics[:1]:
        first, *others = sheet.ranking(metric)
        score, top = (
            sheet.entry(first, metric),
            "lowest" if sheet.is_an_error(metric) else "highest",
        )
        if not others:
            yield f"On {sheet.title}, {first} scores {score} by {label_of(metric)}."
            continue
        sentence = f"On {sheet.title}, {first} has the {top} {label_of(metric)}, {score}"
        if level := sheet.level_with(first, metric):
            yield f"{sentence}; {_are(level)} not significantly behind."
        else:
            yield f"{sentence}, significantly ahead of the others."


def robustness(sheet: Sheet) -> Iterator[str]:
    for metric in sheet.drop_metrics[:1]:
        yield from _doubts(sheet, metric)
        yield from _losses(sheet, metric)
    if not sheet.drop_metrics and (ranked := sheet.ranking("consistency")):
        first, *others = (f"{value:.1f} for {system}" for system, value in ranked.items())
        extent = f"from {first} down to {others[-1]}" if others else first
        yield f"On {sheet.title}, the consistency of the clean and the noisy output is {extent}."


def _doubts(sheet: Sheet, metric: str) -> Iterator[str]:
    """Reasons not to trust a drop."""
    rows = sheet.by_drop(metric)
    if better := [system for system, row in rows.items() if row.ci_high < 0]:
        yield (
            f"On {sheet.title}, {_are(better)} significantly better from the noisy source. Check "
            "that the outputs are whole and not swapped, and that the reference fits both sources. "
            "A system also gains by copying hashtags or emoji that only the noisy side has."
        )
    for system in rows:
        if row := sheet.scores.get((system, sheet.test + CLEAN, "unanswered")):
            noisy = sum(sheet.scores[system, sheet.test, f"flagged-{f}"].value for f in UNANSWERED)
            if row.value > noisy + 1:
                yield (
                    f"On {sheet.title}, {system} refuses or leaves blank {row.value:.1f}% of the "
                    "clean lines, which makes its drop too small."
                )
    if same := [s for s, value in sheet.ranking("consistency").items() if value > 100 - 1e-6]:
        yield f"On {sheet.title}, the clean output is the noisy one for {listed(same, 4)}."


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
    if 0 <= rows[least].clean < max(r.clean for r in rows.values()) / 2 and not sheet.is_an_error(
        metric
    ):
        yield sentence + "It has little to lose, as its clean score is under half the best one."
    elif sheet.facts["lines"] < FEWEST_GROUPS:
        yield sentence + "The test has too few lines to tell whether that is significant."
    elif level := sheet.level_with(least, metric + DROP):
        yield sentence + f"That is not significantly less than for {listed(level, 4)}."
    else:
        yield sentence + "That is significantly less than for any other system."
    if rows[others[-1]].drop > max(rows[least].drop, 0):
        text = f"On {sheet.title}, {others[-1]} loses most: {loss(others[-1])}."
        yield Finding.of(text, sentences=sheet.address(system=others[-1], sort="drop"))


def costliest(sheet: Sheet) -> Iterator[str]:
    if not (metric := next(iter(sheet.drop_metrics), None)):
        return
    found, style = sheet.labels(metric), sheet.style(metric)
    fewest = RAREST_NAMED * sheet.facts["lines"]
    named = [label for label in by_cost(sheet, metric) if found[label]["lines"].iloc[0] >= fewest]
    by_rule = "found by rule " * bool(sheet.facts["labels_by_rule"])
    for label in [own for own in named if found[own]["cost"].notna().all()][:1]:
        rows, systems = found[label][["lines", "clean", "noisy", "cost"]].mean(), len(found[label])
        if not (sure := int((found[label]["cost_low"] > 0).sum())):
            yield f"On {sheet.title}, no kind of noise {by_rule}stands out as the costliest."
            return
        text = (
            f"On {sheet.title}, the costliest kind of noise {by_rule}on at least "
            f"{RAREST_NAMED:.0%} of the lines is {label}: {rows['cost']:{style}} "
            f"{label_of(metric)} with the other kinds held fixed, with an interval above 0 for "
            f"{sure} of {systems} systems. On its {rows['lines']:,.0f} lines, the mean score goes "
            f"from {rows['clean']:{style}} to {rows['noisy']:{style}}."
        )
        yield Finding.of(text, sentences=sheet.address(group=label))


class _Outlier(NamedTuple):
    is_often: bool
    surprise: float
    topic: str
    finding: Finding


def outliers(*sheets: Sheet) -> Iterator[str]:
    """The most striking failures on any of the tests, with one finding for each topic."""
    by_topic: dict[str, Finding] = {}
    for own in sorted((own for sheet in sheets for own in _outliers(sheet)), reverse=True):
        by_topic.setdefault(own.topic, own.finding)
    yield from list(by_topic.values())[:MOST_OUTLIERS]


def _outliers(sheet: Sheet) -> Iterator[_Outlier]:
    """Failures that one system has far more often than the rest, or very often."""
    for flag, counts, whole in sheet.failures():
        system = max(counts, key=counts.__getitem__)
        count, others = counts[system], [n for own, n in counts.items() if own != system]
        usual = statistics.median(others or [count])
        surprise = (count - usual) / math.sqrt(count + usual)
        is_often = count >= whole * (OFTEN_IN_LINES if flag in OF_A_LINE else OFTEN_IN_SPANS)
        if count >= FEWEST_FAILURES and (is_often or (count >= FAR_MORE * usual and surprise > 2)):
            kind = "lines" if flag in OF_A_LINE else flag.partition("-")[2]
            unit = {"mail": "mail addresses", "markup": "markup tokens", "number": "numbers"}
            share = f"{count:,} of the {whole:,} {unit.get(kind, kind)} ({count / whole:.1%})"
            fails = _FAILS.get(flag, "loses {}").format(share)
            rest = f"; the median of the others is {usual / whole:.1%}" * bool(others)
            text, link = (
                f"On {sheet.title}, {system} {fails}{rest}.",
                sheet.address(system=system, flag=flag),
            )
            # A system that cannot copy loses every kind of span, which is one fault.
            topic = flag if flag in _FAILS else f"spans of {system}"
            yield _Outlier(is_often, surprise, topic, Finding.of(text, sentences=link))


def disagreement(sheet: Sheet) -> Iterator[str]:
    """Names the metric that ranks most unlike the first, and the pair that they differ most on."""
    found = []
    for other in sheet.metrics[1:]:
        one, two = (list(sheet.ranking(metric)) for metric in (sheet.metrics[0], other))
        pairs = list(combinations([system for system in one if system in two], 2))
        values = [  # As shown, so that no finding says "99.7 to 99.7".
            {system: format(value, sheet.style(m)) for system, value in sheet.ranking(m).items()}
            for m in (sheet.metrics[0], other)
        ]
        unequal = [(a, b) for a, b in pairs if all(own[a] != own[b] for own in values)]
        if swapped := [(a, b) for a, b in unequal if two.index(a) > two.index(b)]:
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
