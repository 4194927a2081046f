"""A comparison's folder: its page, findings, tables and figures."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.metadata import version
from pathlib import Path

from noisymt.comparison.folder import replacing
from noisymt.comparison.frames import Frames
from noisymt.comparison.material import Material
from noisymt.comparison.presenting import figures, findings, tables
from noisymt.comparison.presenting.sheet import Sheet
from noisymt.metrics import count_all
from noisymt.metrics.chrf import Chrf
from noisymt.report import PROVENANCE, SCORES, Entry, Table, render
from noisymt.report.browser import SENTENCES, browser, described
from noisymt.report.formats import markdown, save, write_tsv
from noisymt.report.page import NOISE, WHY, Block, whole_page
from noisymt.text import digest, write_lines

SHEETS = ("scores", "significance", "robustness", "flags")
_PARTS = {
    "ranking": (SCORES, tables.ranking, figures.ranking_figures),
    "drops": (NOISE, tables.drops, figures.drop_figures),
    "labels": (NOISE, tables.labels, figures.label_figures),
    "flags": (WHY, tables.flags, None),
}


@dataclass(frozen=True)
class Comparison(Frames):
    findings: list[str]


def with_findings(frames: Frames, test: str) -> Comparison:
    sheet = Sheet(frames, test)
    kinds = (
        findings.out_of_step,
        findings.best,
        findings.robustness,
        findings.outliers,
        findings.disagreement,
    )
    sentences = [sentence for kind in kinds for sentence in kind(sheet)]
    for at, sentence in enumerate(sentences[1:], 1):  # The first names the test for them all.
        rest = sentence.removeprefix(f"On {test}, ")
        sentences[at] = f"T{rest[1:]}" if rest.startswith("the ") else rest
    return Comparison(
        **vars(frames), findings=sentences or [f"On {test}, no failure is common or stands out."]
    )


def write(
    found: Comparison, material: Material, about: Mapping[str, str], is_blind: bool, out: Path
) -> None:
    """`about` says where the texts came from."""
    sheet, blocks = Sheet(found, material.test), []
    with replacing(out) as folder:
        for name in SHEETS:
            write_tsv(getattr(found, name), folder / f"{name}.tsv")
        write_lines(folder / "findings.md", [f"- {markdown(line)}" for line in found.findings])
        for name in ("tables", "figures"):
            (folder / name).mkdir()
        for name, (section, tabulate, draw) in _PARTS.items():
            table, drawn = tabulate(sheet), []
            for ending in ("tsv", "md", "tex") if table.rows and table.header[1:] else ():
                save(table, folder / f"tables/{name}.{ending}")
            for plot in draw(sheet) if draw else ():
                plot.save(folder / "figures")
                drawn.append((plot.caption, (folder / f"figures/{plot.name}.svg").read_bytes()))
            blocks.append(Block(section, render("table.html", table=table), ("", ""), drawn))
        sentences = "" if is_blind else _sentences(found, material, sheet.systems)
        blocks.append(Block(SENTENCES, sentences, ("", ""), []))
        blocks.append(
            Block(
                PROVENANCE, render("table.html", table=_provenance(material, about)), ("", ""), []
            )
        )
        count = len(material.outputs)
        page = whole_page(
            material.test,
            found.findings,
            blocks,
            subject=f"{count} system{'s' * (count > 1)} on {len(material.source):,} lines",
            description="This test is blind, so its sentences are left out." * is_blind,
            note="± and brackets give 95% intervals over the test's lines.",
            synthetic=False,
        )
        write_lines(folder / "report.html", [page])


def _sentences(found: Frames, material: Material, systems: list[str]) -> str:
    texts = {"source": material.source} | (
        {"clean source": material.clean_source} if material.clean_source else {}
    )
    for number, reference in enumerate(material.references, 1):
        texts["reference" + f" {number}" * (number > 1)] = reference
    names = {system: system + " (system)" * (system in texts) for system in systems}
    texts |= {names[system]: material.outputs[system] for system in systems}
    chrf: dict[str, list[float] | None] = dict.fromkeys(names.values())
    if material.references:
        counted = count_all([metric := Chrf()], [texts[name] for name in chrf], material.references)
        chrf = {
            n: metric.scores(own["chrf"].rows).tolist()
            for n, own in zip(chrf, counted, strict=True)
        }
    flags = [
        (names[s], line, flag)
        for s, line, flag in found.flags[["system", "line", "flag"]].to_numpy()
    ]
    return browser([described(material.test, texts, chrf, flags)])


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
