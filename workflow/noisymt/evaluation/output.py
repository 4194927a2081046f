"""A comparison's folder: its page, findings, tables and figures."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from importlib.metadata import version
from pathlib import Path

from noisymt.core.background import in_background
from noisymt.core.lines import digest, write_lines
from noisymt.evaluation.folder import replacing
from noisymt.evaluation.frames import Frames
from noisymt.evaluation.material import Material
from noisymt.report import PROVENANCE, SCORES, Entry, Table, render
from noisymt.report.comparison import figures, findings, tables
from noisymt.report.comparison.method import method
from noisymt.report.comparison.sentences import browser, described
from noisymt.report.comparison.sheet import Sheet
from noisymt.report.formats import FORMATS, markdown, save, write_tsv
from noisymt.report.page import METHOD, NOISE, SENTENCES, WHY, Block, Finding, Picture, whole_page
from noisymt.report.table import anchor_of

SHEETS = ("scores", "significance", "robustness", "flags")
# Each table's section, its figures, and how fit those are to stand beside the findings.
_PARTS = {
    "ranking": (SCORES, tables.ranking, figures.ranking_figures, 1),
    "drops": (NOISE, tables.drops, figures.drop_figures, 2),
    "labels": (NOISE, tables.labels, figures.label_figures, 0),
    "flags": (WHY, tables.flags, None, 0),
}
_FINDINGS: dict[Callable[[Sheet], Iterator[str]], str] = {
    findings.out_of_step: "ranking",
    findings.best: "ranking",
    findings.robustness: "drops",
    findings.costliest: "labels",
    findings.outliers: "flags",
    findings.disagreement: "ranking",
}


@dataclass(frozen=True)
class Comparison(Frames):
    findings: list[Finding]


def with_findings(frames: Frames, test: str) -> Comparison:
    sheet = Sheet(frames, test)
    found: list[Finding] = []
    for find, table in _FINDINGS.items():
        for own in (Finding.of(text, anchor_of(table)) for text in find(sheet)):
            text = own.removeprefix(f"On {test}, ") if found else own  # The first names the test.
            text = text if text.startswith(tuple(sheet.systems)) else text[0].upper() + text[1:]
            found.append(Finding.of(text, own.table, own.sentences))
    flagged = f"{frames.flags['line'].nunique():,} of the {sheet.facts['lines']:,} lines"
    nothing = Finding(f"On {test}, a failure was found on {flagged}.")
    return Comparison(**vars(frames), findings=found or [nothing])


def write(
    found: Comparison, material: Material, about: Mapping[str, str], is_blind: bool, out: Path
) -> None:
    """`about` says where the texts came from."""
    sheet, count = Sheet(found, material.test, is_quoted=not is_blind), len(material.outputs)
    ranked = replace(material, outputs={s: material.outputs[s] for s in sheet.systems})
    quoted = in_background(
        lambda: "" if is_blind else browser([described(ranked, sheet.title, found.flags)])
    )
    with replacing(out) as folder:
        for name in SHEETS:
            write_tsv(getattr(found, name), folder / f"{name}.tsv")
        write_lines(folder / "findings.md", [f"- {markdown(line)}" for line in found.findings])
        blocks = [
            *_saved_parts(sheet, folder),
            Block(SENTENCES, quoted()),
            Block(METHOD, method([sheet], {sheet.test: about.get("test", "")})),
            Block(PROVENANCE, render("table.html", table=_provenance(material, about))),
        ]
        page = whole_page(
            material.test,
            found.findings,
            blocks,
            subject=f"{count} system{'s' * (count > 1)} on {len(material.source):,} lines",
            description="This test is blind, so its sentences are left out." * is_blind,
            note="± and brackets give 95% intervals over the test's lines." * sheet.has_intervals,
            synthetic=False,
        )
        write_lines(folder / "report.html", [page])


def _saved_parts(sheet: Sheet, folder: Path) -> Iterator[Block]:
    (drawings := folder / "figures").mkdir()
    for name, (section, tabulate, draw, lead) in _PARTS.items():
        table, pictures = replace(tabulate(sheet), name=name), []
        for ending in FORMATS if table.rows and table.header[1:] else ():
            save(table, folder / f"tables/{name}.{ending}")
        for plot in draw(sheet) if draw else ():
            plot.save(drawings)
            pictures.append(Picture.read(drawings, plot.name, plot.caption))
        yield Block(section, render("table.html", table=table), tuple(pictures), lead=lead)


def _provenance(material: Material, about: Mapping[str, str]) -> Table:
    texts = {
        "source": material.source,
        "clean source": material.clean_source,
        "labels": material.labels,
    }
    texts |= {f"reference {n}": text for n, text in enumerate(material.references, 1)}
    texts |= {f"output of {system}": text for system, text in material.outputs.items()}
    texts |= {f"clean output of {system}": text for system, text in material.clean_outputs.items()}
    facts = {**about, **{name: version(name) for name in ("noisymt", "sacrebleu")}}
    facts |= {f"checksum of the {name}": digest(text) for name, text in texts.items() if text}
    rows: list[list[Entry]] = [list(fact) for fact in facts.items()]
    return Table("Texts and versions", ["what", "which"], rows, text_columns=2, wraps=True)
