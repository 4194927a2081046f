"""report.html: one file, which loads nothing from outside."""

from collections.abc import Iterable
from itertools import groupby
from typing import NamedTuple

from noisymt.report.formats import render


class Section(NamedTuple):
    place: int  # Sections stand in this order.
    anchor: str
    title: str


SCORES, DATA = Section(20, "scores", "Scores"), Section(30, "data", "The text")
NOISE = Section(25, "noise", "What noise costs")
WHY, PROVENANCE = Section(40, "why", "Why"), Section(90, "provenance", "Provenance")


class Block(NamedTuple):
    """What one analysis puts on the page."""

    section: Section
    html: str
    gallery: tuple[str, str]  # A title and a note for its figures.
    figures: list[tuple[str, bytes]]  # Each figure's caption and SVG.


def whole_page(title: str, findings: list[str], blocks: Iterable[Block], **preamble: object) -> str:
    shown = [block for block in blocks if block.html.strip() or block.figures]
    in_order = groupby(sorted(shown, key=lambda block: block.section), lambda block: block.section)
    sections = {section: list(own) for section, own in in_order}
    return render("report.html", title=title, findings=findings, sections=sections, **preamble)
