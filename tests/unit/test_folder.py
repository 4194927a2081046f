"""The folder that `compare` and `stress` write: its sheets, its record, and the inputs in it."""

import csv
import os
import re

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import noisymt
from helpers import INPUTS, column, lines, save
from noisymt.api.stress import report_stress
from noisymt.core import tsv
from noisymt.core.errors import InputError
from noisymt.noise.copies import stressed
from noisymt.noise.settings import Stress
from noisymt.report import folder
from noisymt.report.formats import write_tsv
from noisymt.report.page import PROVENANCE, Block
from noisymt.text.languages import Languages
from noisymt.text.slang import chosen_slang

POSTS = INPUTS / "stale"
FORMULAS = ["=1+1", "@lou", "+33", "-ish", " =1", "\uff1d1", "'=1", "''@a"]


def cells(file):
    return list(csv.reader(lines(file), delimiter="\t"))


def formulas_in(file):
    starts = [cell for row in cells(file) for cell in row if re.match(r"\s*[-=+@].", cell)]
    return [cell for cell in starts if not re.fullmatch(r"[-+]\d[\d.e-]*%?", cell)]


@pytest.fixture(scope="module")
def compared(tmp_path_factory):
    source, reference, a, b = (lines(POSTS / f"posts.{end}") for end in ("fr", "en", "a", "b"))
    source[0], reference[0] = f"@lou {source[0]}", f"@lou {reference[0]}"
    a[2], out = "=1+1 I cannot translate that.", tmp_path_factory.mktemp("compared")
    outputs = {"=a": a, "-b  c": b}
    return out, noisymt.compare(outputs, source=source, references=[reference], name="+t", out=out)


def test_no_sheet_or_table_of_a_comparison_has_a_formula(compared):
    out, _ = compared
    assert len(files := list(out.rglob("*.tsv"))) >= 6
    assert {file.name: formulas_in(file) for file in files if formulas_in(file)} == {}
    assert "'@lou" in [row[-1] for row in cells(out / "flags.tsv")]


def test_a_name_is_the_same_in_every_file(compared):
    out, _ = compared
    for name in ("scores", "significance", "flags", "tables/ranking", "tables/flags"):
        assert {cell for row in cells(out / f"{name}.tsv") for cell in row} >= {"'=a", "'-b  c"}


@pytest.mark.parametrize(
    ("sheet", "field"), [("flags", "detail"), ("scores", "system"), ("significance", "other")]
)
def test_noisymt_reads_its_own_sheets_as_they_were(compared, sheet, field):
    out, results = compared
    texts = getattr(results, sheet)[field].tolist()
    assert any(text.startswith(("@", "=", "-")) for text in texts)
    assert column(out / f"{sheet}.tsv", field=field) == texts


def test_a_stress_tests_lines_come_back_as_they_were(tmp_path):
    texts = [f"{start.strip()}  People would see the café tonight, you know." for start in FORMULAS]
    sources = stressed(texts, Stress(rates=[0.5]), chosen_slang(None, "en"), 1, "text")
    languages = Languages(source="English", target="German")
    provenance = Block(PROVENANCE, "")
    report_stress("@mt", sources, sources, [0.5], languages, {}, tmp_path, None, False, provenance)
    assert [formula for file in tmp_path.rglob("*.tsv") for formula in formulas_in(file)] == []
    assert set(column(tmp_path / "lines.tsv", field="source without noise")) == set(texts)
    assert set(column(tmp_path / "stress.tsv", field="system")) == {"@mt"}


def test_a_users_own_apostrophe_is_text(tmp_path):
    assert column(save(tmp_path / "f.tsv", "id\ttext\n1\t'=)\n"), field="text") == ["'=)"]


def test_numbers_stay_numbers(tmp_path):
    frame = pd.DataFrame({"text": ["-1", None], "value": [-1.5, None], "line": [-2, 3]})
    write_tsv(frame, tmp_path / "f.tsv")
    assert lines(tmp_path / "f.tsv") == ["text\tvalue\tline", "'-1\t-1.5\t-2", "\t\t3"]


@given(st.sampled_from(FORMULAS) | st.text("'=+-@ a\""))
def test_an_escape_is_always_undone(text):
    assert tsv.unescaped(cell := tsv.escaped(text)) == text
    assert len(cell) < 2 or cell[0] not in "=+-@"


def write(out, name="lines.tsv"):
    with folder.replacing(out) as new:
        save(new / name, "noisymt's")
    return out / name


@pytest.mark.parametrize(
    "content", [b"", b"[]", b"null", b'{"lines.tsv": 1}', b"\xff", b"[" * 10**5], ids=range(6)
)
def test_a_damaged_record_is_named_and_nothing_is_lost(tmp_path, content):
    file = write(tmp_path)
    save(tmp_path / ".noisymt/written.json", content)
    with pytest.raises(InputError, match=r"written\.json is damaged"):
        write(tmp_path)
    assert file.exists()
    file.unlink()
    assert write(tmp_path).exists()


def test_an_input_is_never_replaced_by_whatever_name(tmp_path):
    file = write(out := tmp_path / "out")
    (tmp_path / "link").symlink_to(file)
    (tmp_path / "folder").symlink_to(out)
    unfinished = save(out / ".noisymt/new/mine.txt", "")
    names = [
        "link",
        "folder/lines.tsv",
        "out/.noisymt/../lines.tsv",
        os.path.relpath(file, tmp_path),
    ]
    for path in [*(tmp_path / name for name in names), unfinished]:
        with pytest.raises(InputError, match="is an input, and the report would replace it"):
            folder.check(out, [path])
    assert folder.check(out, [save(out / "mine.txt", "")]) == [file]


def test_a_users_file_of_any_name_is_not_written_over(tmp_path):
    mine = save(tmp_path / "figures/other.pdf", "mine")
    with pytest.raises(InputError, match=r"other\.pdf is not noisymt's"):
        write(tmp_path, "figures/other.pdf")
    assert mine.read_text() == "mine"
