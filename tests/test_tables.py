import csv

import pytest

from helpers import lines
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.metrics.records import Comparison
from noisymt.metrics.scores import Score
from noisymt.report.claims import judge
from noisymt.report.findings import Findings
from noisymt.report.formats import save
from noisymt.report.table import Bold, Table
from noisymt.report.tables import build_table
from noisymt.report.training import still_improving
from noisymt.systems.folder import CURVE
from noisymt.text import write_json

HOSTILE = ["<script>", "=2+2", "9% & #a_b", "x|y"]


@pytest.fixture(scope="module")
def laptop():
    return load_experiment(find_experiment("laptop"))


def cell(bleu, kept=0, overlap=0):
    scores = {"bleu": Score(bleu, "sig", bleu - 1, bleu + 2), "bleu-unk-kept": Score(kept)}
    return scores | {"overlap": Score(overlap)}


def findings_of(experiment, scores, comparisons=()):
    findings = Findings(experiment)
    findings.scores = scores
    findings.comparisons = [
        Comparison(test, "bleu", a, b, 0, 0, p) for test, a, b, p in comparisons
    ]
    return findings


def by_name(table):
    return {row[0]: dict(zip(table.header, row, strict=True)) for row in table.rows}


def test_cells_are_honest(laptop):
    scores = {
        ("pbsmt-large", "mtnt"): cell(12.34),
        ("seq2seq-large", "mtnt"): cell(5, 4, overlap=3),
        ("transformer-large", "mtnt"): cell(11),
    }
    tested = {"seq2seq-large": 0.04, "transformer-large": 0.06}
    findings = findings_of(laptop, scores, [("mtnt", "pbsmt-large", *p) for p in tested.items()])
    table = build_table("bleu", findings)
    rows = by_name(table)
    assert rows["pbsmt-large"]["engine"] == "Thot"
    bold = [c for row in table.rows for c in row if isinstance(c, Bold)]
    assert bold == ["12.3 ±1.5", "11.0 ±1.5"]
    assert rows["seq2seq-large"]["mtnt"] == "5.0 ±1.5 †"
    assert "3 of mtnt for seq2seq-large" in table.notes[2]
    assert "test sample only" in table.notes[0]
    assert rows["pbsmt-ted"]["mtnt"] == rows["copy-source"]["news (masked BLEU)"] == "not run"
    assert rows["pbsmt-ted"]["mtnt (paper, not comparable)"] == "21.2"
    before = by_name(build_table("unknowns-kept", findings_of(laptop, scores)))
    assert before["seq2seq-large"]["mtnt"] == "4.0 †"
    assert before["Michel and Neubig 2018"]["mtnt"] == "–"
    assert before["Michel and Neubig 2018"]["mtnt (paper, not comparable)"] == "23.27"


@pytest.mark.parametrize(
    ("others", "p", "verdict"),
    [
        ((5, 6), 0.01, "holds"),
        ((15, 16), 0.01, "reversed"),
        ((5, 16), 0.01, "undecided"),
        ((5, 6), 0.05, "undecided"),
    ],
)
def test_a_verdict_needs_every_comparison(laptop, others, p, verdict):
    systems = ("pbsmt-large", "seq2seq-large", "transformer-large")
    scores = {(s, "crapbank"): cell(bleu) for s, bleu in zip(systems, (10, *others), strict=True)}
    tested = [("crapbank", *systems[:2], 0.01), ("crapbank", systems[2], systems[0], p)]
    findings = findings_of(laptop, scores, tested)
    assert judge(laptop.claims["phrase-based-on-noise"], findings).verdict == verdict
    assert judge(laptop.claims["neural-in-domain"], findings).verdict == "not run"


@pytest.mark.parametrize(
    ("parent", "child", "expected"),
    [
        ("3456", "2345", False),
        ("3456", "3234", False),
        ("3456", "4323", True),
        ("6543", "2345", True),
    ],
)
def test_a_model_is_still_improving_if_it_or_its_parent_was(
    laptop, tmp_path, parent, child, expected
):
    models = [tmp_path / "systems" / name / "model" for name in ("vanilla", "vanilla-synthetic")]
    for model, losses in zip(models, (parent, child), strict=True):
        write_json(model / CURVE, dict(enumerate(map(int, losses))))
    assert still_improving(Findings(laptop, "", tmp_path, models), "vanilla-synthetic") == expected


@pytest.mark.parametrize(("title", "caption"), [("BLEU", "BLEU."), ("Why?", "Why?")])
def test_a_caption_ends_its_title_once(title, caption, tmp_path):
    save(Table(title, ["a"], [["b"]], notes=["Note."]), tmp_path / "t.tex")
    assert rf"\caption{{{caption} Note.}}" in lines(tmp_path / "t.tex")


def test_text_stays_text(tmp_path):
    table = Table("<script>", ["a", "b", "c", "d"], [HOSTILE])
    for ending in ("tsv", "md", "tex"):
        save(table, tmp_path / f"t.{ending}")
    [_, row] = csv.reader(lines(tmp_path / "t.tsv"), delimiter="\t")
    assert row == ["<script>", "'=2+2", "9% & #a_b", "x|y"]
    assert r"| \<script\> | =2+2 | 9% \& \#a\_b | x\|y |" in lines(tmp_path / "t.md")
    latex = r"\textless{}script\textgreater{} & =2+2 & 9\% \& \#a\_b & x\textbar{}y \\"
    assert latex in lines(tmp_path / "t.tex")
