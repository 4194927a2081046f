"""Each system from the cleanest lines to the noisiest, which needs no corrected source."""

from collections.abc import Iterator
from statistics import fmean

from noisymt.evaluation.results import Results, band_name
from noisymt.report import Number, Table
from noisymt.report.comparison.cells import entry, interval_note, sentences
from noisymt.report.plots import COLOURS, GUIDE, MARKERS, WIDTH, Plot, drawable, start

CAUTION = (
    "Noisy lines differ in other ways too, such as length and topic, so a fall in score is not "
    "the cost of noise alone."
)


def _by_band(results: Results) -> list[dict[str, float]]:
    """Each band's scores by the first metric, the cleanest band first."""
    if not (results.metrics and results.systems):
        return []
    tests = (band_name(results.test, band) for band in results.facts.bands)
    scores = [results.ranking(results.metrics[0], test=test) for test in tests]
    return scores if all(len(each) == len(results.systems) for each in scores) else []


def _gap(scores: dict[str, float], system: str) -> float:
    return scores[system] - fmean(value for other, value in scores.items() if other != system)


def _headings(results: Results) -> list[str]:
    return ["cleanest", *map(str, range(2, len(results.facts.bands))), "noisiest"]


def table(results: Results) -> Table:
    table = Table("From the cleanest lines to the noisiest", ["system"], [])
    if not (by_band := _by_band(results)):
        return table
    metric, systems, bands = results.metrics[0], results.systems, results.facts.bands
    label, style = results.metric(metric).label, results.style(metric)
    table.rows = [[system] for system in systems]
    for heading, band in zip(_headings(results), bands, strict=True):
        test = band_name(results.test, band)
        table.add_column(label, heading, [entry(results, s, metric, test) for s in systems])
    for heading, band, scores in zip(_headings(results), bands, by_band, strict=True):
        if results.has_pairs:
            gaps = (
                Number(_gap(scores, s), f"+{style}", link=sentences(results, system=s, group=band))
                for s in systems
            )
            table.add_column("gap to the mean of the others", heading, gaps)
    sizes = ", ".join(f"{len(lines):,}" for lines in bands.values())
    table.notes += [
        "A line's noisiness is its signs of unedited writing for each word, such as a missing "
        f"capital or stop, stretching, or a word with no vowel. {CAUTION}",
        f"The bands of {results.title} have {sizes} lines.",
        interval_note(results.seeds),
    ]
    return table


def figure(results: Results) -> Iterator[Plot]:
    """Of many systems, those whose gaps change most get a colour."""
    if not (by_band := _by_band(results)):
        return
    label, is_relative = results.metric(results.metrics[0]).label, results.has_pairs
    curves = {
        system: [_gap(scores, system) if is_relative else scores[system] for scores in by_band]
        for system in results.systems
    }
    changing = sorted(curves, key=lambda system: -abs(curves[system][-1] - curves[system][0]))
    named = [system for system in curves if system in changing[: len(MARKERS)]]
    drawn, axes = start(WIDTH, 2.2 + 0.14 * ((len(named) + 1) // 2), drawable(results.title))
    headings = _headings(results)
    for system in changing[len(MARKERS) :]:
        axes.plot(headings, curves[system], color="0.8", linewidth=0.7)
    for system, colour, marker in zip(named, COLOURS, MARKERS, strict=False):
        look = {"color": colour, "marker": marker, "markersize": 3, "linewidth": 1}
        axes.plot(headings, curves[system], label=drawable(system, 21), **look)
    if is_relative:
        axes.axhline(0, **GUIDE)
    shown = f"{label} less the mean of the others" if is_relative else label
    axes.set(xlabel="lines, by noisiness", ylabel=shown)
    drawn.legend(loc="outside lower center", ncols=2)
    caption = f"Each system's {shown}, from the cleanest lines of {results.title} to the noisiest."
    if len(named) < len(curves):
        caption += " The systems whose gaps change least are grey."
    yield Plot("noisiness", f"{caption} {CAUTION}", drawn)


def without_drops(results: Results) -> Iterator[str]:
    """What stands in for drops, if it shows anything."""
    if results.drop_metrics or not (by_band := _by_band(results)):
        return
    metric, [first, *_, last] = results.metric(results.metrics[0]), results.facts.bands

    def falls(system: str) -> bool:
        """Intervals that do not overlap are a cautious test."""
        cleanest, noisiest = (
            results.score(system, metric.name, band_name(results.test, b)) for b in (first, last)
        )
        better, worse = (cleanest, noisiest) if metric.sign > 0 else (noisiest, cleanest)
        return bool(better and worse and better.ci_low > worse.ci_high)

    if falling := sum(map(falls, results.systems)):
        style = results.style(metric.name)
        before, after = (fmean(scores.values()) for scores in (by_band[0], by_band[-1]))
        yield (
            f"On {results.title}, the mean {metric.label} goes from {before:{style}} on the "
            f"cleanest lines to {after:{style}} on the noisiest, and the change is significant for "
            f"{falling} of {len(results.systems)} systems. Noisy lines differ in other ways too."
        )
