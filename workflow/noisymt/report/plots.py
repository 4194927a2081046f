"""The style that all figures share. matplotlib is slow to import, so only drawing imports it."""

import json
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from noisymt.report.table import Number

# Okabe and Ito's, without their yellow. Lines and markers differ in shape as well.
COLOURS = ("#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000")
MARKERS = "osD^vP"
DASHES = ("-", "--", ":", "-.", (0, (5, 1, 1, 1, 1, 1)))
WIDTH, PAGE_WIDTH, PAGE_HEIGHT = 3.03, 6.3, 8.5  # Inches: one column of an ACL page, and both.
LONGEST_NAME = 30
CHARACTER = 0.062  # Inches: a digit's width.
GUIDE = {"color": "0.3", "linewidth": 0.6, "linestyle": ":"}
STYLE: Any = {
    "font.size": 7,
    "axes.titlesize": 8,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "figure.autolayout": False,
    "figure.constrained_layout.use": False,
    "legend.frameon": False,
    "text.parse_math": False,  # Users' text stays text.
    "pdf.fonttype": 42,  # Publishers refuse the default, Type 3.
    "svg.hashsalt": "",
}


class Link(NamedTuple):
    """From a cell of a map to its sentences."""

    row: int
    column: int
    address: str
    title: str


class Plot(NamedTuple):
    name: str
    caption: str
    figure: Any
    links: Sequence[Link] = ()

    def save(self, folder: Path) -> None:
        """Saves the figure as PDF for papers, and as SVG for the page."""
        self.figure.savefig(folder / f"{self.name}.pdf", metadata={"CreationDate": None})
        self.figure.set_layout_engine(None)  # It is laid out now. "none" would still cost a pass.
        metadata = {"Date": None} | ({"Description": self._placed_links()} if self.links else {})
        self.figure.savefig(folder / f"{self.name}.svg", metadata=metadata)

    def _placed_links(self) -> str:
        """For templates/page/maps.js. A box is in percent: left, bottom, width and height."""
        to_shares = self.figure.axes[0].transData + self.figure.transFigure.inverted()
        placed = []
        for row, column, address, title in self.links:
            start, end = 100 * to_shares.transform([(column, row + 1), (column + 1, row)])
            box = np.round([*start, *end - start], 2).tolist()
            placed.append({"href": address, "title": title, "box": box})
        return json.dumps(placed)


def save_all(plots: Iterable[Plot], folder: Path) -> dict[str, str]:
    """Returns their captions, by name."""
    folder.mkdir(parents=True, exist_ok=True)
    captions = {}
    for plot in plots:
        plot.save(folder)
        captions[plot.name] = plot.caption
    return captions


def load() -> None:
    """Imports now what drawing would, for a caller with time to spare."""
    for module in ("figure", "backends.backend_pdf", "backends.backend_svg"):
        import_module(f"matplotlib.{module}")


def start(width: float, height: float, title: str) -> tuple[Any, Any]:
    """Returns a new figure and its axes. It is one column wide, or two if `width` is more."""
    from matplotlib import figure, rcParams

    rcParams.update(STYLE)
    size = WIDTH if width <= WIDTH else PAGE_WIDTH, min(height, PAGE_HEIGHT)
    drawn = figure.Figure(size, layout="constrained")
    axes = drawn.subplots()
    axes.set_title(title)
    return drawn, axes


def curves(title: str, x: str, y: str, lines: Mapping[str, Mapping[Any, float]]) -> Any:
    figure, axes = start(WIDTH, 2.1 + 0.14 * ((len(lines) + 1) // 2), title)
    looks = zip(cycle(COLOURS), cycle(MARKERS), cycle(DASHES))
    for (name, curve), (colour, marker, dashes) in zip(lines.items(), looks, strict=False):
        style = {"color": colour, "marker": marker, "markersize": 3, "linewidth": 1, "ls": dashes}
        # Unclipped, as a point at 0 lies on the axis.
        axes.plot([*curve], [*curve.values()], label=drawable(name, 21), clip_on=False, **style)
    axes.set(xlabel=x, ylabel=y, xlim=(0, None))
    figure.legend(loc="outside lower center", ncols=2)
    return figure


def most_columns(rows: Sequence[str], cells: Iterable[Number]) -> int:
    """How many a map can have before its figures touch."""
    return int((PAGE_WIDTH - _names_width(rows)) / _cell_width(cells))


def _names_width(rows: Sequence[str]) -> float:
    return 0.2 + CHARACTER * min(max(map(len, rows)), LONGEST_NAME)


def _cell_width(cells: Iterable[Number]) -> float:
    return CHARACTER * (1 + max(len(cell.figure) for cell in cells))


def heat_map(
    title: str, rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[Number]]
) -> Any:
    """A darker cell has a larger value, so it reads in grey too. A bold one is framed.

    A star marks a value whose interval leaves out 0.
    """
    from matplotlib.patches import Rectangle

    width = _names_width(rows) + len(columns) * _cell_width(c for row in cells for c in row)
    figure, axes = start(width, 1.4 + 0.17 * len(rows), "")
    figure.suptitle(drawable(title, 50 if width <= WIDTH else 100), fontsize=8)
    values = np.array([[cell.value for cell in row] for row in cells])
    most = max(np.nanmax(values), 1e-9)
    axes.pcolormesh(values, cmap="Oranges", vmin=0, vmax=most)
    for row, column in np.argwhere(~np.isnan(values)):
        cell = cells[row][column]
        low, high = cell.interval
        text = cell.figure.replace("-", "−") + ("*" if low > 0 or high < 0 else "")
        colour = "white" if cell.value > 0.7 * most else "black"
        axes.text(
            column + 0.5, row + 0.55, text, color=colour, ha="center", va="center", in_layout=False
        )
        if cell.is_bold:
            axes.add_patch(Rectangle((column, row), 1, 1, fill=False, lw=0.8, clip_on=False))
    slanted = {"rotation": 35, "ha": "right", "rotation_mode": "anchor"}
    axes.set_xticks(np.arange(len(columns)) + 0.5, [drawable(c, 34) for c in columns], **slanted)
    axes.set_yticks(np.arange(len(rows)) + 0.5, [*map(drawable, rows)])
    axes.invert_yaxis()
    axes.tick_params(length=0)
    axes.spines[:].set_visible(False)
    return figure


def drawable(text: str, longest: int = LONGEST_NAME) -> str:
    """A character that the font lacks is written as its code point, and not as an empty box."""
    shown = "".join(c if ord(c) in _characters() else f"U+{ord(c):04X}" for c in text)
    return (
        shown if len(shown) <= longest else f"{shown[: longest // 2]}…{shown[1 - longest // 2 :]}"
    )


@cache
def _characters() -> set[int]:
    from matplotlib.font_manager import findfont, get_font

    return set(get_font(findfont("DejaVu Sans")).get_charmap())
