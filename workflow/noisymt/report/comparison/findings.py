"""What a comparison found, in a few computed sentences."""

import math
import statistics
from collections.abc import Iterator, Sequence
from itertools import combinations
from typing import NamedTuple

from noisymt.evaluation.audit import Fault
from noisymt.evaluation.catalogue import CONSISTENCY
from noisymt.evaluation.counts import CLEAN, DROP
from noisymt.evaluation.flags import LINE_FLAGS
from noisymt.evaluation.results import Results
from noisymt.metrics.typography import PlainBleu
from noisymt.report import Number
from noisymt.report.comparison.cells import as_estimate, entry, failures, sentences, unit_of, units
from noisymt.report.comparison.gaps import why
from noisymt.report.comparison.noise_kinds import by_cost
from noisymt.report.page import Finding
from noisymt.report.wording import listed

RAREST_NAMED = 0.02  # Of the lines. The cost of a rarer kind is mostly chance.
FAR_MORE, FEWEST_FAILURES, MOST_OUTLIERS = 2, 5, 4
SURPRISING_FROM = 2.4  # Standard errors between two counts. Six against none is just over.
OFTEN_IN_LINES, OFTEN_IN_SPANS = 0.1, 0.5
MOST_FAULTS = 4
TYPOGRAPHY_FROM = 1.0  # BLEU.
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


def faults(results: Results) -> Iterator[str]:
    """What a reader must know before any figure."""
    if results.rows.faults:
        yield f"On {results.title}, faulty files {scored_as_they_are(results.rows.faults)}"
    if gaps := results.facts.unreferenced:
        yield (
            f"On {results.title}, {gaps:,} of the {results.facts.lines:,} lines have no reference, "
            "and are left out of the scores."
        )


def scored_as_they_are(faults: Sequence[Fault]) -> str:
    named, more = [fault.problem for fault in faults[:MOST_FAULTS]], len(faults) - MOST_FAULTS
    return (
        "were scored as they are, so their figures may be wrong, and no winner is named by those. "
        "The faults are in "
        + "; and in ".join(named)
        + (f"; and {more:,} more faults." if more > 0 else ".")
    )


def best(results: Results) -> Iterator[str]:
    """Who wins, over whom, by how much, and why."""
    if not (results.metrics and results.systems and results.is_sound(results.metrics[0])):
        return
    metric = results.metric(results.metrics[0])
    first, *others = results.ranking(metric.name)
    score, top = entry(results, first, metric.name), "highest" if metric.sign > 0 else "lowest"
    sentence = f"On {results.title}, {first} has the {top} {metric.label}, {score}"
    leaders = results.leaders(metric.name)
    if not others:
        yield f"On {results.title}, {first} scores {score} by {metric.label}."
    elif not leaders:
        yield f"{sentence}. {_too_few(results)}"
    elif not (behind := [system for system in others if system not in leaders]):
        yield f"{sentence}, but {_are(leaders[1:])} not significantly behind."
    else:
        lead = _lead(results, first, behind[0], metric.name)
        if leaders[1:]:
            sentence += f", but {_are(leaders[1:])} not significantly behind. It is {lead}."
        elif others[1:]:
            sentence += f", significantly ahead of the others, and {lead}."
        else:
            sentence += f", and is {lead}, which is significant."
        text = f"{sentence} {why(results, first, behind[0])}"
        yield Finding.of(
            text, sentences=sentences(results, system=first, other=behind[0], sort="lead")
        )


def _lead(results: Results, system: str, other: str, metric: str) -> str:
    tested = results.paired_test(system, other, metric)
    assert tested
    if results.metric(metric).sign < 0:
        tested = tested.turned()
    lead = Number(
        tested.difference, results.style(metric), interval=(tested.ci_low, tested.ci_high)
    )
    return f"{lead} ahead of {other}"


def _too_few(results: Results) -> str:
    return f"The test has too few {units(results)} to tell whether that is significant."


def robustness(results: Results) -> Iterator[str]:
    return (as_estimate(text, results) for text in _robustness(results))


def _robustness(results: Results) -> Iterator[str]:
    metric = results.fair_drop_metric
    if doubts := list(_doubts(results, metric)):
        yield from doubts
    elif not results.is_sound(CONSISTENCY):
        return
    elif metric:
        yield from _losses(results, metric)
    elif ranked := results.ranking(CONSISTENCY):
        first, *others = (f"{value:.1f} for {system}" for system, value in ranked.items())
        extent = f"from {first} down to {others[-1]}" if others else first
        yield f"On {results.title}, the consistency of the clean and the noisy output is {extent}."


def _doubts(results: Results, metric: str | None) -> Iterator[str]:
    """Reasons to name no system as the most robust."""
    for run, count in results.facts.broken_clean.items():
        yield (
            f"On {results.title}, {run} fails on {count:,} lines from the clean source that it "
            "translates from the noisy one. That makes its drop too small, so no system is named "
            f"as the most robust. flags.tsv has those lines under {results.test}{CLEAN}."
        )
    drops = results.drops(metric) if metric and not results.facts.broken_clean else {}
    if better := [system for system, row in drops.items() if row.ci_high < 0]:
        yield (
            f"On {results.title}, {_are(better)} significantly better from the noisy source. Check "
            "that the outputs are whole and not swapped, and that the reference fits both sources."
        )


def _losses(results: Results, metric: str) -> Iterator[str]:
    rows, style, described = results.drops(metric), results.style(metric), results.metric(metric)

    def loss(system: str) -> str:
        row = rows[system]
        drop = Number(row.drop, style, interval=(row.ci_low, row.ci_high))
        scores = f"from {row.clean:{style}} to {row.noisy:{style}}"
        return f"{drop.figure} {described.label}{drop.detail}, {scores}"

    least, *others = rows
    if not others:
        yield f"On {results.title}, {least} loses {loss(least)}."
        return
    leaders = results.leaders(metric + DROP)
    if not leaders or len(leaders) == len(rows):
        reason = "No difference between them is significant." if leaders else _too_few(results)
        extent = " to ".join(f"{rows[system].drop:{style}}" for system in (least, others[-1]))
        yield f"On {results.title}, the systems lose {extent} {described.label} to noise. {reason}"
        return
    text = f"On {results.title}, {least} loses least to noise: {loss(least)}. "
    if described.sign > 0 and 0 <= rows[least].clean < max(r.clean for r in rows.values()) / 2:
        text += "It has little to lose, as its clean score is under half the best one."
    elif level := leaders[1:]:
        text += f"That is not significantly less than for {listed(level, 4)}."
    else:
        text += "That is significantly less than for any other system."
    most = others[-1]
    if (rank := results.rank(most, metric + DROP)) and rank.rank_best == len(rows):
        text += f" {most} loses most: {loss(most)}."
    yield Finding.of(text, sentences=sentences(results, system=least, sort="drop"))


def costliest(results: Results) -> Iterator[str]:
    if not (results.drop_metrics and results.is_sound(DROP)):
        return
    style = results.style(metric := results.drop_metrics[0])
    kind = "kind of noise found by rule" if results.facts.labels_by_rule else "kind of noise"
    common = [
        (label, rows)
        for label, rows in by_cost(results, metric).items()
        if rows["lines"].iloc[0] >= RAREST_NAMED * results.facts.lines
        and rows["cost"].notna().all()
    ]
    if not common:
        return
    label, rows = common[0]
    if 2 * (sure := int((rows["cost_low"] > 0).sum())) < len(rows):
        return
    mean = rows[["lines", "clean", "noisy", "cost"]].mean()
    text = (
        f"On {results.title}, the costliest {kind} on at least {RAREST_NAMED:.0%} of the lines is "
        f"{label}: {mean['cost']:{style}} {results.metric(metric).label} with the other kinds held "
        f"fixed, which is significant for {sure} of {len(rows)} systems. On its "
        f"{mean['lines']:,.0f} lines, the mean score goes from {mean['clean']:{style}} to "
        f"{mean['noisy']:{style}}."
    )
    yield Finding.of(as_estimate(text, results), sentences=sentences(results, group=label))


class _Outlier(NamedTuple):
    is_often: bool
    surprise: float
    topic: str
    finding: Finding


def outliers(*tests: Results) -> Iterator[str]:
    """The most striking failures on any of the tests, with one finding for each topic."""
    by_topic: dict[str, Finding] = {}
    for outlier in sorted((o for results in tests for o in _outliers(results)), reverse=True):
        by_topic.setdefault(outlier.topic, outlier.finding)
    yield from list(by_topic.values())[:MOST_OUTLIERS]


def _outliers(results: Results) -> Iterator[_Outlier]:
    """Failures that one system has far more often than the rest, or that all have very often."""
    for flag, counts, whole in failures(results):
        system, *others = sorted(counts, key=lambda name: -counts[name])
        count, usual = counts[system], statistics.median(counts[s] for s in others or [system])
        surprise = (count - usual) / math.sqrt(count + usual)
        often = whole * (OFTEN_IN_LINES if flag in LINE_FLAGS else OFTEN_IN_SPANS)
        stands_out = count >= FAR_MORE * usual and surprise > SURPRISING_FROM
        if count < FEWEST_FAILURES or not (stands_out or count >= often):
            continue
        unit = {"mail": "mail addresses", "markup": "markup tokens"}.get(u := unit_of(flag), u)
        percent = {
            name: f"{100 * n / whole:.1f}%" for name, n in counts.items()
        }  # As in the table.
        fails = _FAILS.get(flag, "loses {}").format
        if surprise > SURPRISING_FROM or not others:
            share = f"{round(count, 1):,g} of the {whole:,} {unit} ({percent[system]})"
            text = f"{system} {fails(share)}"
            if len(others) > 2:
                text += (
                    f", against {_extent(percent[others[-1]], percent[others[0]])} for the others"
                )
                if count < FAR_MORE * counts[others[0]]:  # It stands out only from most of them.
                    text += f", whose median is {100 * usual / whole:.1f}%"
            elif others:
                text += f", against {listed([f'{percent[name]} for {name}' for name in others])}"
        elif counts[others[-1]] < often / 2:
            continue
        else:
            extent = _extent(percent[others[-1]], percent[system])
            text = f"each system {fails(f'{extent} of the {whole:,} {unit}')}"
        if len(results.facts.runs[system]) > 1:
            text += ", as a mean over seeds"
        view = sentences(results, system=system, flag=flag)
        # A system that cannot copy loses every kind of span, which is one fault.
        topic = flag if flag in _FAILS else f"spans of {system}"
        finding = Finding.of(f"On {results.title}, {text}.", sentences=view)
        yield _Outlier(count >= often, surprise, topic, finding)


def _extent(least: str, most: str) -> str:
    return least if least == most else f"{least} to {most}"


class _Disagreement(NamedTuple):
    swapped: int
    pairs: int
    metric: str
    widest: tuple[str, str]


def disagreement(results: Results) -> Iterator[str]:
    """Names the metric that ranks most unlike the first, and the pair that they differ most on."""
    if not all(map(results.is_sound, results.metrics)):
        return
    shown = {
        metric: {s: format(v, results.style(metric)) for s, v in results.ranking(metric).items()}
        for metric in results.metrics
    }
    candidates = []
    for other in results.metrics[1:]:
        one, two = list(shown[first := results.metrics[0]]), list(shown[other])
        pairs = list(combinations([system for system in one if system in two], 2))
        unequal = [pair for pair in pairs if all(results.differ(*pair, m) for m in (first, other))]
        if swapped := [(a, b) for a, b in unequal if two.index(a) > two.index(b)]:
            pair = max(swapped, key=lambda p: (p[0] == one[0], two.index(p[0]) - two.index(p[1])))
            candidates.append(_Disagreement(len(swapped), len(pairs), other, pair))
    if candidates:
        count, total, other, (ahead, behind) = max(candidates)
        label, other_label = results.metric(first).label, results.metric(other).label
        yield (
            f"On {results.title}, {label} and {other_label} rank {count} of the {total} pairs of "
            f"systems differently, and significantly. {label} has {ahead} ahead of {behind}, "
            f"{shown[first][ahead]} to {shown[first][behind]}, and {other_label} has the reverse, "
            f"{shown[other][behind]} to {shown[other][ahead]}."
        )


def typography(results: Results) -> Iterator[str]:
    """A reference with curly apostrophes costs a system that writes straight ones."""
    bleu, plain = results.ranking("bleu"), results.ranking(PlainBleu.name)
    gains = sorted(plain[system] - bleu[system] for system in plain)
    if gains and gains[-1] >= TYPOGRAPHY_FROM and results.is_sound("bleu"):
        extent = " to ".join(dict.fromkeys(f"{gain:z.1f}" for gain in (gains[0], gains[-1])))
        most = max(plain, key=lambda system: plain[system] - bleu[system])
        text = (
            f"On {results.title}, the shapes of quotes, apostrophes and dashes cost {extent} BLEU. "
            f"Without such typography, {most} scores {plain[most]:.1f} in place of "
            f"{bleu[most]:.1f}."
        )
        first, usual = next(iter(plain)), next(iter(bleu))
        yield text if first == usual else f"{text} {first} then has the highest score."


def _are(systems: list[str]) -> str:
    return f"{listed(systems, 4)} {'are' if len(systems) > 1 else 'is'}"
