"""The style that all figures share. matplotlib is slow to import, so only drawing imports it."""

from collections.abc import Mapping
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

# Okabe and Ito's, without their yellow. Lines and markers differ in shape as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP"
WIDTH = 4.4  # Inches, which is legible in one column of a paper and on a phone.
GUIDE = {"color": "0.3", "linewidth": 0.6, "linestyle": ":"}
STYLE: Any = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "text.parse_math": False,  # Users' text stays text.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "",
}


class Plot(NamedTuple):
    name: str
    caption: str
    figure: Any

    def save(self, folder: Path) -> None:
        """Saves the figure as PDF for papers, and as SVG for the page."""
        self.figure.savefig(folder / f"{self.name}.pdf", metadata={"CreationDate": None})
        self.figure.set_layout_engine("none")  # It is laid out now.
        self.figure.savefig(folder / f"{self.name}.svg", metadata={"Date": None})


def start(width: float, height: float, title: str) -> tuple[Any, Any]:
    """Returns a new figure and its axes."""
    from matplotlib import figure, rcParams

    rcParams.update(STYLE)
    drawn = figure.Figure((width, height), layout="constrained")
    axes = drawn.subplots()
    axes.set_title(title)
    return drawn, axes


def curves(title: str, x: str, y: str, lines: Mapping[str, Mapping[Any, float]]) -> Any:
    figure, axes = start(WIDTH, 2.8 + 0.17 * ((len(lines) + 1) // 2), title)
    for (name, curve), colour, marker in zip(lines.items(), cycle(COLOURS), cycle(MARKERS)):
        style = {"color": colour, "marker": marker, "markersize": 3, "linewidth": 1}
        axes.plot(list(curve), list(curve.values()), label=name, **style)
    axes.set(xlabel=x, ylabel=y, xlim=(0, None))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def drawable(text: str) -> str:
    """A character that the font lacks is written as its code point, and not as an empty box."""
    shown = "".join(c if ord(c) in _characters() else f"U+{ord(c):04X}" for c in text)
    return shown if len(shown) < 32 else f"{shown[:30]}…"


@cache
def _characters() -> set[int]:
    from matplotlib.font_manager import findfont, get_font

    return set(get_font(findfont("DejaVu Sans")).get_charmap())
