"""report.html: one file, which loads nothing from outside."""

import base64
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from enum import IntEnum
from pathlib import Path
from typing import NamedTuple, Self
from urllib.parse import urlencode

from noisymt.core.lines import write_lines
from noisymt.core.paths import RESOURCES
from noisymt.report.formats import render

MOST_FINDINGS = 8
REPETITION = 12  # Is added to the importance of each further finding of a kind.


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
    importance: int | None = None

    @classmethod
    def of(
        cls, text: str, table: str = "", sentences: str = "", importance: int | None = None
    ) -> Self:
        """What the text has already stays."""
        made, kept = cls(text), getattr(text, "importance", None)
        made.table = getattr(text, "table", "") or table
        made.sentences = getattr(text, "sentences", "") or sentences
        made.importance = importance if kept is None else kept
        return made

    def reworded(self, text: str) -> Self:
        return self.of(str(text), self.table, self.sentences, self.importance)


class Importance(IntEnum):
    """Of a kind of finding. The lowest comes first."""

    FAULT = 0
    MEAN = 10
    WINNER = 20
    MEAN_DROP = 22
    ROBUSTNESS = 25
    CLAIMS = 30
    DECISIVE_LINE = 33
    DECLARED = 35  # What an experiment's own tables find.
    CAUTION = 40
    FAILURE = 45
    KIND_OF_NOISE = 50
    COPYING = 55
    TYPOGRAPHY = 60
    DISAGREEMENT = 65


def most_important(findings: Iterable[Finding]) -> list[Finding]:
    """Each further finding of one kind counts for less, so that no kind crowds out the others."""
    earlier: Counter[int] = Counter()
    places = {}
    for finding in dict.fromkeys(findings):
        kind = Importance.DECLARED if finding.importance is None else finding.importance
        places[finding] = kind + REPETITION * earlier[kind] * (kind != Importance.FAULT), kind
        earlier[kind] += 1
    chosen = sorted(places, key=places.__getitem__)[:MOST_FINDINGS]
    return sorted(chosen, key=lambda finding: places[finding][1])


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
    glossary: Mapping[str, str] = {}
    systems: Mapping[str, str] = {}  # A line that introduces each.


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
            "table": _link(finding.table, anchors),
            "sentences": finding.sentences
            if SENTENCES in sections or _is_elsewhere(finding.sentences)
            else "",
        }
        for finding in findings
    ]
    parts = {"findings": linked, "sections": sections, "lead": lead, "modules": _modules()}
    write_lines(page, [render("report.html", **heading._asdict(), **parts)])


def _link(anchor: str, anchors: set[str]) -> str:
    return anchor if _is_elsewhere(anchor) else f"#{anchor}" if anchor in anchors else ""


def _is_elsewhere(link: str) -> bool:
    """As a suite's links to its tests' pages are."""
    return ".html#" in link


def _modules() -> dict[str, str]:
    """The page's scripts, by the names that they import each other by."""
    files, kind = sorted(RESOURCES.glob("templates/page/*.js")), "text/javascript;charset=utf-8"
    return {
        f.stem: f"data:{kind};base64,{base64.b64encode(f.read_bytes()).decode()}" for f in files
    }
