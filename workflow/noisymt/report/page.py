"""report.html: one file, which loads nothing from outside."""

import base64
from pathlib import Path

from noisymt.experiment.systems import Engine
from noisymt.experiment.tables import BUILT_IN
from noisymt.report import browser, claims, provenance
from noisymt.report.findings import CAPTIONS, Findings
from noisymt.report.formats import render
from noisymt.report.scores import margin_note
from noisymt.report.summary import summary
from noisymt.report.tables import build_table
from noisymt.text import read_json, write_lines

# The section for each kind of declared table. The rest say why.
_SECTIONS = {"scores": "scores", "ablation": "scores", "corpora": "data", "noise": "data"}


def write_page(
    experiment: Path,
    engine: Engine | None,
    target: str,
    results: Path,
    files: list[Path],
    page: Path,
) -> None:
    write_findings(Findings.read(experiment, engine, target, results, files), page)


def write_findings(findings: Findings, page: Path) -> None:
    experiment = findings.experiment
    declared = experiment.tables_of(findings.target)
    tables = {name: build_table(name, findings) for name in [*BUILT_IN, *declared]}
    sections = {name: _SECTIONS.get(spec.kind, "why") for name, spec in declared.items()}
    tests = browser.sentences(findings)
    html = render(
        "report.html",
        name=findings.results.name,
        experiment=experiment,
        synthetic=any(map(experiment.is_synthetic, filter(findings.corpus, experiment.corpora))),
        summary=summary(findings),
        margin_note=margin_note(findings),
        claims=claims.judgements(findings),
        claims_rule=claims.RULE,
        tables=tables,
        sections=sections,
        figures=_figures(findings),
        tests=tests,
        sentences=browser.packed(tests),
        provenance=provenance.provenance(findings),
        settings=provenance.settings(findings),
    )
    write_lines(page, [html])


def _figures(findings: Findings) -> dict[str, list[tuple[str, str]]]:
    """By group, each one's caption and its SVG in Base64."""
    if not (folder := findings.named("figures")):
        return {}
    return {
        group: [
            (caption, base64.b64encode((folder / f"{name}.svg").read_bytes()).decode())
            for name, caption in captions.items()
        ]
        for group, captions in read_json(folder / CAPTIONS).items()
    }
