"""Tables, figures and commands, as they leave noisymt."""

import io
import os
import re
import shutil
import subprocess

import pandas as pd
import pytest

from helpers import save
from noisymt.experiment.analyses.attention import _heat_map
from noisymt.report import NONE, Number, Plot, Table
from noisymt.report.commands import shell_command
from noisymt.report.formats import latex, written
from noisymt.robust.drafts import Segment

ARTICLE = r"""\documentclass[11pt,a4paper,twocolumn]{article}\usepackage[margin=2.5cm]{geometry}
\usepackage{booktabs,graphicx}\begin{document}Text.
"""
SIGNATURE = "nrefs:1|case:mixed|eff:no|tok:13a|smooth:exp|version:2.5.1|model:" + "0f" * 64


def test_every_part_of_a_cell_is_read_back_from_its_own_column():
    rows = [
        ["a", Number(47.1, margin=1.3, spread=0.4, marks=" †"), Number(1, ".0f", worst=3), NONE],
        ["b", "not run", Number(2, ".0f", worst=2), NONE],
        ["–", Number(-1234.5, ",.1f", interval=(-2000, 3)), NONE, NONE],
    ]
    text = written(Table("T", ["system", "BLEU", "rank", "chrF"], rows), "tsv")
    frame = pd.read_csv(io.StringIO(text), sep="\t")
    assert frame.astype(object).where(frame.notna(), None).to_dict("list") == {
        "system": ["a", "b", "–"],
        "BLEU": [47.1, None, -1234.5],
        "rank": [1, 2, None],
        "chrF": [None, None, None],
        "BLEU low": [45.8, None, -2000],
        "BLEU high": [48.4, None, 3],
        "BLEU sd": [0.4, None, None],
        "BLEU note": ["†", "not run", None],
        "rank worst": [3, 2, None],
    }
    assert list(frame)[:4] == ["system", "BLEU", "rank", "chrF"]


def test_latex_has_minus_signs_and_keeps_hyphens():
    assert latex(Number(-0.5, interval=(-1, -0.1))) == "$-$0.5 {[}$-$1.0, $-$0.1]"
    assert latex("GPT-4 by -2 (p = 1e-05)") == "GPT-4 by $-$2 (p = 1e-05)"


def scores(systems, tests, notes):
    names = [f"*Lab-{n}_Llama-3.1-70B" for n in range(systems)]
    table = Table("Main", ["system"], [[name] for name in names], notes=notes, name="main")
    for test in range(tests):
        cells = [Number(10.0 + n + test / 100, ".1f", margin=1.3) for n in range(systems)]
        table.add_column("BLEU", f"rocs-mt-en-{test}", cells, main=True)
    return table


@pytest.mark.parametrize(
    ("table", "parts"),
    [
        (scores(25, 4, ["A note."]), 1),
        (scores(25, 11, [f"BLEU on test {n}: {SIGNATURE}." for n in range(10)]), 1),
        (scores(25, 10, [f"BLEU on test {n}: {SIGNATURE}." for n in range(25)]), 2),
        (scores(112, 4, ["A note."]), 3),
        (scores(5, 30, []), 3),
        (Table("Claims", [*"abc"], [["c", "holds", "Some words. " * 50]] * 9, 3, wraps=True), 3),
    ],
)
def test_a_table_fits_the_pages_of_an_article_in_two_columns(table, parts, tmp_path):
    if not shutil.which("pdflatex"):
        pytest.skip("pdflatex is not on the PATH")
    text = written(table, "tex")
    assert text.count(r"\begin{table*}") == parts and text.count(r"\label") == 1
    assert text.count(r"$\pm$") == sum(isinstance(c, Number) for row in table.rows for c in row)
    assert all(latex(note) in text for note in table.notes)
    save(tmp_path / "a.tex", ARTICLE + text + r"\end{document}")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "a.tex"]
    run = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, errors="replace")
    assert run.returncode == 0, run.stdout
    assert not re.findall("Overfull.*|Float too large.*", run.stdout)


def test_an_attention_map_holds_no_bitmap(tmp_path):
    draft = [Segment(["▁le", "▁chat"], ["▁the", "▁cat"], [])]
    weights = [[0.9, 0.1, 0], [0.2, 0.8, 0], [0, 0, 1]]
    Plot("map", "", _heat_map(draft, weights)).save(tmp_path)
    assert "<image" not in (tmp_path / "map.svg").read_text()
    assert b"/Subtype /Image" not in (tmp_path / "map.pdf").read_bytes()


def test_a_pasted_command_gives_the_same_words(monkeypatch):
    monkeypatch.setenv("SACREBLEU_SEED", "7")
    words = ["a b", "$HOME", "`x`;*", "it's", "é\n\x1b[0m\\'", "", os.fsdecode(b"\xff")]
    text = shell_command(words).text
    assert text.isprintable() and text.startswith("SACREBLEU_SEED=7 noisymt ")
    script = f"""noisymt() {{ printf '%s\\0' "$@"; }}; {text}"""
    printed = subprocess.run(["bash", "-c", script], capture_output=True, check=True).stdout
    assert printed.split(b"\0")[:-1] == list(map(os.fsencode, words))
