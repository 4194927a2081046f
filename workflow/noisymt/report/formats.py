"""Writing a table as TSV, Markdown or LaTeX, in such a way that text stays text."""

import csv
import re
from pathlib import Path

import jinja2

from noisymt.paths import RESOURCES
from noisymt.report.table import Bold, Table
from noisymt.text import create, write_lines

_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "[": "{[}",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "–": "--",
        "±": r"$\pm$",
    }
)


def latex(text: str) -> str:
    escaped = " ".join(text.split()).translate(_LATEX)
    # pdfLaTeX stops at a character that it does not know. The template defines \anychar.
    escaped = re.sub("[^ -~¡-ÿ]", lambda c: f"\\anychar{{{ord(c[0]):04X}}}{{{c[0]}}}", escaped)
    return f"\\textbf{{{escaped}}}" if isinstance(text, Bold) else escaped


def markdown(text: str) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", " ".join(text.split()))
    return f"**{escaped}**" if isinstance(text, Bold) else escaped


def spreadsheet(text: str) -> str:
    """No formula, and no thousands separator, which would make a number text."""
    if re.fullmatch(r"\d{1,3}(,\d{3})+|[+-]\d+\.\d+", text):
        return text.replace(",", "")
    return re.sub(r"^(?=[=+\-@])", "'", " ".join(text.split()))


def render(template: str, **values: object) -> str:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "templates"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"latex": latex, "markdown": markdown}
    environment.filters["with_margins"] = lambda cell: re.split(
        r"(?= (?:±|\[|\(sd))", cell, maxsplit=1
    )
    environment.tests["bold"] = lambda cell: isinstance(cell, Bold)
    return environment.get_template(template).render(values)


def save(table: Table, path: Path) -> None:
    if path.suffix == ".tsv":
        with create(path) as file:
            writer = csv.writer(file, delimiter="\t", lineterminator="\n")
            writer.writerows(map(spreadsheet, row) for row in [table.header, *table.rows])
    else:
        write_lines(path, [render(f"table{path.suffix}", table=table).rstrip()])
