"""The folder that `noisymt stress` writes."""

from dataclasses import replace
from itertools import product
from pathlib import Path

import pandas as pd

from noisymt.core.errors import InputError
from noisymt.core.lines import write_lines
from noisymt.evaluation.folder import replacing
from noisymt.evaluation.material import Text
from noisymt.noise.settings import NOISES
from noisymt.report import Entry, Table, render
from noisymt.report.comparison import stress as presenting
from noisymt.report.formats import FORMATS, markdown, save, write_tsv
from noisymt.report.page import NOISE, Block, Finding, Picture, whole_page

NAME = "stress"


def write(
    rows: pd.DataFrame, sources: Text, outputs: Text, rates: list[float], out: Path
) -> tuple[Table, list[Finding]]:
    if rows.empty:
        if not any(map(str.strip, outputs)):
            raise InputError("The system's output is blank for every line.")
        raise InputError("No noise changed the text; give more lines, or higher --rates.")
    table = replace(presenting.table("Each kind of synthetic noise", rows), name=NAME)
    findings = [Finding.of(text, table.anchor) for text in presenting.findings(rows)]
    [plot], size = presenting.figures(rows), (rows["lines"] + rows["unanswered"]).iloc[0]
    with replacing(out) as folder:
        write_tsv(rows, folder / f"{NAME}.tsv")
        save(_changed_lines(sources, outputs, rates, size), folder / "lines.tsv")
        write_lines(folder / "findings.md", [f"- {markdown(line)}" for line in findings])
        for ending in FORMATS:
            save(table, folder / f"tables/{NAME}.{ending}")
        (drawings := folder / "figures").mkdir()
        plot._replace(name=NAME).save(drawings)
        picture = Picture.read(drawings, NAME, plot.caption)
        page = whole_page(
            plot.name,
            findings,
            [Block(NOISE, render("table.html", table=table), (picture,), lead=1)],
            subject=f"synthetic noise in {size:,} lines",
            description="lines.tsv, beside this page, has each changed line and its output.",
            note="The noise is synthetic. No reference was used.",
            synthetic=False,
        )
        write_lines(folder / "report.html", [page])
    return table, findings


def _changed_lines(sources: Text, outputs: Text, rates: list[float], size: int) -> Table:
    header = ["noise", "rate", "source", "output", "source without noise", "output without noise"]
    rows: list[list[Entry]] = [
        [noise, f"{rate:g}", sources[at], outputs[at], sources[at % size], outputs[at % size]]
        for copy, (noise, rate) in enumerate(product(NOISES, rates), 1)
        for at in range(copy * size, (copy + 1) * size)
        if sources[at] != sources[at % size]
    ]
    return Table("", header, rows)
