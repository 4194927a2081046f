"""Writing a table as TSV, Markdown or LaTeX, in such a way that text stays text."""

import base64
import re
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

import jinja2

from noisymt.core import tsv
from noisymt.core.lines import create
from noisymt.core.paths import RESOURCES
from noisymt.report.floats import floats
from noisymt.report.spreadsheet import as_tsv
from noisymt.report.table import Entry, Table, is_bold

FORMATS = {"tex": "LaTeX", "md": "Markdown", "tsv": "TSV"}
_LATEX = str.maketrans(
    {character: f"\\{character}" for character in "&%$#_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar\allowbreak{}",
        "[": "{[}",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        "–": "--",
        "±": r"$\pm$",
        "−": "$-$",
        "*": "{*}",  # After a row's end, LaTeX would take it or a bracket for an option.
        "\N{ZERO WIDTH SPACE}": r"\allowbreak{}",
    }
)
_MINUS = re.compile(r"(?<![^ (\[])-(?=\d)")
_UNBROKEN = re.compile(r"[^ |]{30}(?=[^ |]{5})")  # Such as a checksum in a signature.


def latex(entry: Entry) -> str:
    text = _UNBROKEN.sub("\\g<0>\N{ZERO WIDTH SPACE}", _MINUS.sub("−", _one_line(entry)))
    escaped = text.translate(_LATEX)
    # pdfLaTeX stops at a character that it does not know. The template defines \anychar.
    escaped = re.sub("[^ -~¡-ÿ]", lambda c: f"\\anychar{{{ord(c[0]):04X}}}{{{c[0]}}}", escaped)
    return f"\\textbf{{{escaped}}}" if is_bold(entry) else escaped


def markdown(entry: Entry) -> str:
    escaped = re.sub(r"[\\`*_\[\]<>|&~$#]", r"\\\g<0>", _one_line(entry))
    return f"**{escaped}**" if is_bold(entry) else escaped


def _one_line(entry: Entry) -> str:
    return " ".join(str(entry).split())


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(RESOURCES / "templates"),
        autoescape=jinja2.select_autoescape(["html"]),
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters |= {"latex": latex, "markdown": markdown, "base64": base64.b64encode}
    environment.filters |= {"exports": exports, "floats": floats}
    environment.tests["bold"] = is_bold
    return environment


def written(table: Table, ending: str) -> str:
    if ending == "tsv":
        return as_tsv(table)
    return render(f"table.{ending}", table=table).rstrip() + "\n"


def exports(table: Table) -> list[tuple[str, str]]:
    return [(name, written(table, ending)) for ending, name in FORMATS.items()]


def save(table: Table, path: Path) -> None:
    with create(path) as file:
        file.write(written(replace(table, name=path.stem), path.suffix[1:]))


def write_tsv(frame: Any, table: Path) -> None:
    """A DataFrame, for programs and spreadsheets to read."""

    def rounded(value: Any) -> str:
        return f"{round(float(value), 6):z.15g}"

    safe = frame.copy()
    for column in frame.columns.difference(frame.select_dtypes(["number", "bool"]).columns):
        safe[column] = [tsv.escaped(c) if isinstance(c, str) else c for c in frame[column]]
    with create(table) as file:
        safe.to_csv(file, sep="\t", index=False, lineterminator="\n", float_format=rounded)
