"""report.html: one file, which loads nothing from outside."""

import base64
import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlencode

from noisymt.core.lines import write_lines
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
    """What one topic or analysis puts on the page."""

    section: Section
    html: str
    captions: Mapping[str, str] = {}  # Of its figures, by the names that they were saved under.
    gallery: tuple[str, str] = ("", "")  # A title and a note for its figures.
    lead: int = 0  # The first figure of the block with the highest stands beside the findings.


class Heading(NamedTuple):
    title: str
    subject: str
    description: str = ""
    note: str = ""  # Under the findings.
    synthetic: bool = False


def write_page(
    page: Path, heading: Heading, findings: Iterable[Finding], blocks: list[Block], figures: Path
) -> None:
    """A section with nothing to show is left out, and so is a link to what is not there."""
    drawn = (block for block in blocks if block.lead and block.captions)
    leading, lead = max(drawn, key=lambda block: block.lead, default=None), None
    sections: dict[Section, list[tuple[Block, list[Picture]]]] = {}
    for block in sorted(blocks, key=lambda block: block.section):
        pictures = [Picture.read(figures, *named) for named in block.captions.items()]
        if block is leading:
            lead = pictures.pop(0)
        if block.html.strip() or pictures:
            sections.setdefault(block.section, []).append((block, pictures))
    anchors = {a for block in blocks for a in re.findall(r'<h3 id="([^"]+)">', block.html)}
    anchors |= {section.anchor for section in sections}
    linked = [
        {
            "text": finding,
            "table": finding.table if finding.table in anchors else "",
            "sentences": finding.sentences if SENTENCES in sections else "",
        }
        for finding in findings
    ]
    parts = {"findings": linked, "sections": sections, "lead": lead, "modules": _modules()}
    write_lines(page, [render("report.html", **heading._asdict(), **parts)])


def _modules() -> dict[str, str]:
    """The page's scripts, by the names that they import each other by."""
    files, kind = sorted(RESOURCES.glob("templates/page/*.js")), "text/javascript;charset=utf-8"
    return {
        f.stem: f"data:{kind};base64,{base64.b64encode(f.read_bytes()).decode()}" for f in files
    }
