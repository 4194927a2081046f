"""What `noisymt stress` does with a system's outputs."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.evaluation.audit import audit, stress_inputs
from noisymt.evaluation.sensitivity import stress_rows
from noisymt.evaluation.test_set import Text
from noisymt.noise.settings import NOISES
from noisymt.report import Entry, Table, sensitivity
from noisymt.report.comparison.findings import scored_as_they_are
from noisymt.report.folder import replacing, saved_block, write_report
from noisymt.report.formats import save, write_tsv
from noisymt.report.page import NOISE, Block, Finding, Heading
from noisymt.systems.lines.usage import Usage
from noisymt.text.languages import Languages

NAME = "stress"


def report_stress(
    system: str,
    sources: Text,
    outputs: Text,
    rates: list[float],
    languages: Languages,
    documents: dict[str, str],
    out: Path,
    usage: Usage | None,
    as_is: bool,
    provenance: Block,
) -> tuple[Table, list[Finding]]:
    faults = audit(stress_inputs(system, sources, outputs, len(NOISES) * len(rates)), as_is)
    rows = stress_rows(system, sources, [outputs], rates, languages, documents)
    if rows.empty:
        if not any(map(str.strip, outputs)):
            raise InputError("The system's output is blank for every line.")
        raise InputError("No noise changed the text; give more lines, or higher --rates.")
    table = replace(sensitivity.table("Each kind of synthetic noise", rows), name=NAME)
    findings = [Finding.of(text, table.anchor) for text in sensitivity.findings(rows)]
    if faults:
        findings = [Finding(f"Faulty texts {scored_as_they_are(faults)}")]
    if usage:
        findings += map(Finding.of, _origins(system, usage))
    plots = (plot._replace(name=NAME) for plot in sensitivity.figures(rows))
    size = (rows["lines"] + rows["unanswered"]).iloc[0]
    heading = Heading(
        system,
        f"synthetic noise in {size:,} lines",
        "lines.tsv, beside this page, has each changed line and its output.",
        "The noise is synthetic. No reference was used.",
    )
    with replacing(out) as folder:
        write_tsv(rows, folder / f"{NAME}.tsv")
        save(_changed_lines(sources, outputs, rates, size), folder / "lines.tsv")
        blocks = [saved_block(folder, NOISE, table, plots, lead=1), provenance]
        write_report(folder, heading, findings, blocks)
    return table, findings


def _origins(system: str, usage: Usage) -> Iterator[str]:
    if reused := usage.counts["answers_reused"]:
        yield f"Answers reused from an earlier run: {reused:,} of {usage.counts['answers']:,}."
    yield from usage.doubts(system)


def _changed_lines(sources: Text, outputs: Text, rates: list[float], size: int) -> Table:
    header = ["noise", "rate", "source", "output", "source without noise", "output without noise"]
    rows: list[list[Entry]] = [
        [noise, f"{rate:g}", sources[at], outputs[at], sources[at % size], outputs[at % size]]
        for copy, (noise, rate) in enumerate(product(NOISES, rates), 1)
        for at in range(copy * size, (copy + 1) * size)
        if sources[at] != sources[at % size]
    ]
    return Table("", header, rows, text_columns=len(header))
