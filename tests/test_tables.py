import csv

import pytest

from helpers import lines
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.metrics.scores import Score
from noisymt.report.formats import render, save
from noisymt.report.table import Bold, Findings, Table
from noisymt.report.tables import build_table

HOSTILE = ["<script>", "=2+2", "9% & #a_b", "x|y"]


@pytest.fixture(scope="module")
def laptop():
    return load_experiment(find_experiment("laptop"))


def cell(bleu, kept=0, overlap=0):
    return {"bleu": Score(bleu, "sig"), "bleu-unk-kept": Score(kept), "overlap": Score(overlap)}


def by_name(table):
    return {row[0]: dict(zip(table.header, row, strict=True)) for row in table.rows}


def test_cells_are_honest(laptop):
    scores = {
        ("pbsmt-large", "mtnt"): cell(12.34),
        ("seq2seq-large", "mtnt"): cell(5, 4, overlap=3),
    }
    table = build_table(laptop, "bleu", Findings(scores, {}))
    rows = by_name(table)
    assert rows["pbsmt-large"]["engine"] == "Thot"
    assert rows["pbsmt-large"]["mtnt"] == "12.3"
    assert [c for row in table.rows for c in row if isinstance(c, Bold)] == ["12.3"]
    assert rows["seq2seq-large"]["mtnt"] == "5.0 †"
    assert "3 of mtnt for seq2seq-large" in table.notes[1]
    assert rows["pbsmt-ted"]["mtnt"] == rows["copy-source"]["news"] == "not run"
    assert rows["pbsmt-ted"]["mtnt (paper, not comparable)"] == "21.2"
    before = by_name(build_table(laptop, "unknowns-kept", Findings(scores, {})))
    assert before["seq2seq-large"]["mtnt"] == "4.0 †"
    assert before["Michel and Neubig 2018"]["mtnt"] == "–"
    assert before["Michel and Neubig 2018"]["mtnt (paper, not comparable)"] == "23.27"


@pytest.mark.parametrize(("title", "caption"), [("BLEU", "BLEU."), ("Why?", "Why?")])
def test_a_caption_ends_its_title_once(title, caption, tmp_path):
    save(Table(title, ["a"], [["b"]], notes=["Note."]), tmp_path / "t.tex")
    assert rf"\caption{{{caption} Note.}}" in lines(tmp_path / "t.tex")


def test_text_stays_text(laptop, tmp_path):
    table = Table("<script>", ["a", "b", "c", "d"], [HOSTILE])
    for ending in ("tsv", "md", "tex"):
        save(table, tmp_path / f"t.{ending}")
    [_, row] = csv.reader(lines(tmp_path / "t.tsv"), delimiter="\t")
    assert row == ["<script>", "'=2+2", "9% & #a_b", "x|y"]
    assert r"| \<script\> | =2+2 | 9% \& \#a\_b | x\|y |" in lines(tmp_path / "t.md")
    latex = r"\textless{}script\textgreater{} & =2+2 & 9\% \& \#a\_b & x\textbar{}y \\"
    assert latex in lines(tmp_path / "t.tex")
    page = render(
        "report.html",
        name="<script>",
        experiment=laptop,
        synthetic=0,
        tables=[table],
        credits=HOSTILE,
    )
    assert "<script" not in page
    assert "9% &amp; #a_b" in page
