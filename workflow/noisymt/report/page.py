"""report.html: one file, which loads nothing from outside."""

import base64
import re
from collections.abc import Iterable
from itertools import groupby
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlencode

from noisymt.core.paths import RESOURCES
from noisymt.report.formats import render


class Section(NamedTuple):
    place: int  # Sections stand in this order.
    anchor: str
    title: str


SCORES, NOISE = Section(20, "scores", "Scores"), Section(25, "noise", "What noise costs")
DATA, WHY = Section(30, "data", "The text"), Section(40, "why", "Why")
SENTENCES, METHOD = Section(80, "sentences", "Sentences"), Section(85, "method", "Method")
PROVENANCE = Section(90, "provenance", "Provenance")


class Finding(str):
    """A sentence, with the anchor of its table and the address of the sentences behind it."""

    table = sentences = ""

    @classmethod
    def of(cls, text: str, table: str = "", sentences: str = "") -> Self:
        """A link that the text has already stays."""
        made = cls(text)
        made.table = getattr(text, "table", "") or table
        made.sentences = getattr(text, "sentences", "") or sentences
        return made


def address(test: str, **view: str) -> str:
    """Of a view of the sentences. templates/page/address.js has the keys."""
    return "#" + urlencode({"test": test, **view})


class Picture(NamedTuple):
    name: str
    caption: str
    svg: bytes
    pdf: bytes

    @classmethod
    def read(cls, folder: Path, name: str, caption: str) -> Self:
        return cls(name, caption, *((folder / f"{name}.{e}").read_bytes() for e in ("svg", "pdf")))

    @property
    def inches(self) -> float:
        return round(float(re.findall(rb'width="([\d.]+)pt"', self.svg[:1000])[0]) / 72, 2)


class Block(NamedTuple):
    """What one analysis puts on the page."""

    section: Section
    html: str
    figures: tuple[Picture, ...] = ()
    gallery: tuple[str, str] = ("", "")  # A title and a note for its figures.
    lead: int = 0  # The first figure of the block with the highest stands beside the findings.


def whole_page(
    title: str, findings: Iterable[Finding], blocks: list[Block], **preamble: object
) -> str:
    """A section with nothing to show is left out, and so is a link to what is not there."""
    leading = max((b for b in blocks if b.lead and b.figures), key=lambda b: b.lead, default=None)
    blocks = [b._replace(figures=b.figures[1:]) if b is leading else b for b in blocks]
    shown = [block for block in blocks if block.html.strip() or block.figures]
    in_order = groupby(sorted(shown, key=lambda block: block.section), lambda block: block.section)
    sections = {section: list(own) for section, own in in_order}
    anchors = {a for block in shown for a in re.findall(r'<h3 id="([^"]+)">', block.html)}
    anchors |= {section.anchor for section in sections}
    linked = [
        Finding.of(f[:], f.table * (f.table in anchors), f.sentences * (SENTENCES in sections))
        for f in findings
    ]
    parts = {"sections": sections, "lead": leading and leading.figures[0], "modules": _modules()}
    return render("report.html", title=title, findings=linked, **parts, **preamble)


def _modules() -> dict[str, str]:
    """The page's scripts, by the names that they import each other by."""
    files, kind = sorted(RESOURCES.glob("templates/page/*.js")), "text/javascript;charset=utf-8"
    return {
        f.stem: f"data:{kind};base64,{base64.b64encode(f.read_bytes()).decode()}" for f in files
    }
