"""Chosen lines of a test, with each system's output side by side."""

from noisymt.corpora import store
from noisymt.experiment.tables import OutputTable
from noisymt.report.blind import withheld
from noisymt.report.findings import Findings
from noisymt.report.table import Table


def side_by_side(findings: Findings, systems: list[str], test: str) -> dict[str, list[str] | None]:
    """Every text of a test whose corpus is there, by its label. A missing output is None."""
    rows = list(store.read_rows(findings.results / "corpora" / test))
    labels: dict[store.Field, str] = {"noisy": "source", "clean": "clean source"}
    labels = labels if "noisy" in rows[0] else {"clean": "source"}
    texts: dict[str, list[str] | None] = {
        label: [row[column] for row in rows]
        for column, label in labels.items()
        if column in rows[0]
    }
    for number, lines in enumerate(zip(*map(store.references, rows), strict=True), 1):
        texts["reference" if number == 1 else f"reference {number}"] = list(lines)
    for system in systems:
        texts[system] = findings.output(system, test)
        if findings.experiment.denoises(system):
            texts[f"{system}, denoised source"] = findings.output(system, f"{test}.denoised")
    return texts


def output_table(spec: OutputTable, findings: Findings) -> Table:
    systems, tests = findings.experiment.layout(spec)
    table = Table(spec.title, ["line", "text of", "text"], [], text_columns=3, wraps=True)
    for test in tests:
        if not findings.corpus(test):
            table.rows.append([findings.label(test), "", findings.missing])
            continue
        texts, secret = side_by_side(findings, systems, test), withheld(findings, test)
        for number in spec.lines:
            place = f"{findings.label(test)}, {number}"
            if number > len(texts["source"] or []):
                table.rows.append([place, "", "(the test has no such line)"])
            elif number - 1 in secret:
                table.rows.append(
                    [place, "", "(not shown: a blind test has this line, or its like)"]
                )
            else:
                for label, lines in texts.items():
                    text = lines[number - 1] if lines else findings.absent(label, test)
                    table.rows.append([place if label == "source" else "", label, text])
    return table
