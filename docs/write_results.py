"""The docs' tables of results, from the runs that are kept in docs/runs: `make docs`.

A page has a run's table between the lines `<!-- table: RUN/TABLE -->` and `<!-- end -->`.
"""

import re
from pathlib import Path

from noisymt.paths import ROOT
from noisymt.text import read_lines

RUNS = ROOT / "docs/runs"
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]
MARKED = re.compile(r"^(<!-- table: (?P<name>\S+) -->\n)(?:\|.*\n|\n)*(<!-- end -->)$", re.M)


def tables_shown(run: str) -> set[str]:
    names = (Path(found["name"]) for page in PAGES for found in MARKED.finditer(page.read_text()))
    return {name.name for name in names if name.parent.name == run}


def with_tables(page: str, runs: Path = RUNS) -> str:
    """A report's titles and notes are left out, as the page has its own."""

    def table(found: re.Match[str]) -> str:
        rows = [line for line in read_lines(runs / f"{found['name']}.md") if line.startswith("|")]
        return "\n".join([found[1], *rows, "", found[3]])

    written, count = MARKED.subn(table, page)
    if count != page.count("<!-- table:"):
        raise ValueError("A table's mark is indented, or has no `<!-- end -->` after its rows.")
    return written


if __name__ == "__main__":
    for page in PAGES:
        page.write_text(with_tables(page.read_text()))
