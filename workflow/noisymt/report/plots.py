"""How each kind of figure is drawn."""

from collections.abc import Mapping
from functools import cache
from itertools import cycle
from typing import Any

import matplotlib
import numpy as np
from matplotlib.figure import Figure
from matplotlib.font_manager import findfont, get_font
from numpy.typing import NDArray

from noisymt.metrics.failures import SHORTENED_BELOW
from noisymt.metrics.scores import Score
from noisymt.subwords.pieces import readable

# Okabe and Ito's, without their yellow. Lines and markers differ in shape as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP"
WIDTH = 4.4  # Inches, which is legible in one column of a paper and on a phone.
LONGEST_RATIO = 2

matplotlib.rcParams.update(
    {
        "font.size": 9,
        "axes.titlesize": 10,
        "axes.spines.top": False,
        "axes.spines.right": False,
        "legend.frameon": False,
        "text.parse_math": False,  # Users' text stays text.
        "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
        "svg.hashsalt": "",
    }
)


def length_ratios(title: str, ratios: Mapping[str, NDArray[np.float64]]) -> Figure:
    """A histogram for each system, all to one scale."""
    figure, axes = _start(WIDTH, 1 + 0.3 * len(ratios), title)
    edges = np.arange(LONGEST_RATIO * 10 + 2) / 10
    shares = [
        np.histogram(np.minimum(found, LONGEST_RATIO), edges)[0] / max(len(found), 1)
        for found in ratios.values()
    ]
    short = round(SHORTENED_BELOW * 10)
    for row, heights in enumerate(np.array(shares) * 0.9 / (np.max(shares) or 1)):
        for part, colour in ((slice(short), COLOURS[1]), (slice(short, None), COLOURS[0])):
            bins = edges[part.start : part.stop and part.stop + 1]
            axes.stairs(heights[part] - row, bins, baseline=-row, fill=True, color=colour)
        axes.axhline(-row, color="0.8", linewidth=0.5, zorder=0)
    for x in (SHORTENED_BELOW, 1):
        axes.axvline(x, color="0.3", linewidth=0.6, linestyle=":")
    axes.set_yticks(0.3 - np.arange(len(ratios)), list(ratios))
    axes.set_xticks([0, SHORTENED_BELOW, 1, 1.5, 2], ["0", str(SHORTENED_BELOW), "1", "1.5", "2+"])
    axes.set(xlabel="output length / reference length", xlim=(0, edges[-1]))
    axes.tick_params(left=False)
    axes.spines["left"].set_visible(False)
    return figure


def curves(title: str, x: str, y: str, lines: Mapping[str, Mapping[Any, float]]) -> Figure:
    figure, axes = _start(WIDTH, 2.8 + 0.17 * ((len(lines) + 1) // 2), title)
    for (name, curve), colour, marker in zip(lines.items(), cycle(COLOURS), cycle(MARKERS)):
        style = {"color": colour, "marker": marker, "markersize": 3, "linewidth": 1}
        axes.plot(list(curve), list(curve.values()), label=name, **style)
    axes.set(xlabel=x, ylabel=y, xlim=(0, None))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def intervals(title: str, label: str, rows: Mapping[str, Mapping[str, Score]]) -> Figure:
    """In each row, a point and its interval for each system."""
    systems = list(dict.fromkeys(system for row in rows.values() for system in row))
    height = 1.3 + len(rows) * (0.12 + 0.09 * len(systems)) + 0.09 * len(systems)
    figure, axes = _start(WIDTH, height, title)
    for index, system, colour, marker in zip(
        range(len(systems)), systems, cycle(COLOURS), cycle(MARKERS)
    ):
        shift = 0.7 * ((index + 0.5) / len(systems) - 0.5)
        found = {y + shift: row[system] for y, row in enumerate(rows.values()) if system in row}
        values, _, lows, highs = zip(*found.values(), strict=True)
        axes.hlines(list(found), *np.array([lows, highs], dtype=float), color=colour, linewidth=1)
        axes.plot(values, list(found), marker, color=colour, markersize=3.5, label=system)
    axes.axvline(0, color="0.3", linewidth=0.6, linestyle=":")
    axes.set_yticks(range(len(rows)), list(map(_drawable, rows)))
    axes.set(xlabel=label, ylim=(len(rows) - 0.5, -0.5))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def attention(source: list[str], output: list[str], weights: list[list[float]]) -> Figure:
    figure, axes = _start(max(2.8, 1.9 + 0.13 * len(source)), 1.4 + 0.13 * max(len(output), 5), "")
    image = axes.imshow(weights, cmap="Blues", vmin=0, vmax=1, aspect="auto", interpolation="none")
    axes.set_xticks(range(len(source)), [_drawable(readable(p)) for p in source], rotation=90)
    axes.set_yticks(range(len(output)), [_drawable(readable(p)) for p in output])
    axes.tick_params(length=0, labelsize=8, labeltop=True, labelbottom=False)
    axes.set(xlabel="source", ylabel="output")
    axes.xaxis.set_label_position("top")
    axes.spines[:].set_visible(False)
    figure.colorbar(image, ticks=[0, 1], fraction=0.05, shrink=min(1, 10 / len(output)), aspect=12)
    return figure


def _start(width: float, height: float, title: str) -> tuple[Figure, Any]:
    figure = Figure((width, height), layout="constrained")
    axes = figure.subplots()
    axes.set_title(title)
    return figure, axes


def _drawable(text: str) -> str:
    """A character that the font lacks is written as its code point, and not as an empty box."""
    shown = "".join(c if ord(c) in _characters() else f"U+{ord(c):04X}" for c in text)
    return shown if len(shown) < 32 else f"{shown[:30]}…"


@cache
def _characters() -> set[int]:
    return set(get_font(findfont("DejaVu Sans")).get_charmap())
