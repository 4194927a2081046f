"""The docs' tables of results, from the runs that are kept in docs/runs: `make docs`.

A page has a run's table between the lines `<!-- table: RUN/TABLE -->` and `<!-- end -->`.
`RUN/TABLE without A, B` leaves out each row and column whose name has A or B in it.
"""

import re
from itertools import compress
from pathlib import Path

from noisymt.core.lines import read_lines
from noisymt.core.paths import ROOT

RUNS = ROOT / "docs/runs"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MARKED = re.compile(
    r"^(?P<start><!-- table: (?P<name>\S+)(?: without (?P<without>.+))? -->\n)"
    r"(?:\|.*\n|\n)*(?P<end><!-- end -->)$",
    re.M,
)


def tables_shown(run: str) -> set[str]:
    names = (Path(found["name"]) for page in PAGES for found in MARKED.finditer(page.read_text()))
    return {name.name for name in names if name.parent.name == run}


def without(names: list[str], lines: list[str]) -> list[str]:
    def is_shown(heading: str) -> bool:
        return not any(name in heading for name in names)

    header, *rows = (re.split(r"(?<!\\)\|", line) for line in lines)
    for name in names:
        if not any(name in heading for heading in [*header[2:], *(row[1] for row in rows)]):
            raise ValueError(f"A table is marked `without {name}`, but has no such row or column.")
    columns = [True, True, *map(is_shown, header[2:])]
    shown = [header, *(row for row in rows if is_shown(row[1]))]
    return ["|".join(compress(row, columns)) for row in shown]


def with_tables(page: str, runs: Path = RUNS) -> str:
    """A report's titles and notes are left out, as the page has its own."""

    def table(found: re.Match[str]) -> str:
        rows = [line for line in read_lines(runs / f"{found['name']}.md") if line.startswith("|")]
        left_out = found["without"].split(", ") if found["without"] else []
        return "\n".join([found["start"], *without(left_out, rows), "", found["end"]])

    written, count = MARKED.subn(table, page)
    if count != page.count("<!-- table:"):
        raise ValueError("A table's mark is indented, or has no `<!-- end -->` after its rows.")
    return written


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_tables(page.read_text()))
