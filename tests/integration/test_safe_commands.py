"""The commands print no formula, replace no input, and hand no unbounded YAML on."""

import shutil

import pytest

from helpers import INPUTS, column, noisymt, save
from noisymt.core.errors import InputError


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(INPUTS / "stale", tmp_path / "project"))


@pytest.mark.parametrize(
    "command", [("score", "--ref", "posts.en"), ("noise", "--pieces", "100", "--train", "posts.en")]
)
def test_a_printed_table_has_no_formula(command):
    shutil.copy("posts.a", "=a")
    name, *rest = noisymt(*command, "=a").stdout.splitlines()[1].split("\t")
    assert name == "'=a" and not any(cell.startswith("'") for cell in rest)


def test_a_report_never_replaces_its_own_input(tmp_path):
    stress = ("stress", "{kind: command, run: [cat]}", "--languages", "en", "de", "--out", "r")
    assert noisymt(*stress, "posts.en", "--rates", "0.3", "--lines", "10").returncode == 0
    before = (file := tmp_path / "project/r/lines.tsv").read_bytes()
    compare = ("compare", "--source", "r/lines.tsv:source", "--out", "r")
    for command in [(*stress, "r/lines.tsv:source"), (*compare, "r/lines.tsv:output")]:
        assert "r/lines.tsv is an input" in noisymt(*command).stderr
    assert file.read_bytes() == before


@pytest.mark.parametrize(
    "settings",
    [
        ("--configfile", INPUTS / "yaml-bombs/merge.yaml"),
        (f"--configfile={INPUTS}/yaml-bombs/deep.yaml",),
        ("--config", "device=cpu", "sources=" + "[" * 5000),
    ],
)
def test_a_machines_settings_have_yamls_limits(settings):
    assert "than the limit of" in noisymt("run", "--dry-run", *settings).stderr


@pytest.mark.parametrize(
    ("part", "count"),
    [("<a/>", 2_000_000), ('<a b="" c="" d=""/>', 500_000), (f"<a>{'a' * 10**6}</a>", 60)],
    ids=["tags", "attributes", "text"],
)
def test_xml_is_not_held_whole_for_want_of_segments(part, count, tmp_path):
    with pytest.raises(InputError, match="past the limit of 50 MB, or of 1,000,000 tags"):
        column(save(tmp_path / "f.xml", f"<doc>{part * count}</doc>"))


def test_xml_of_many_segments_streams(tmp_path):
    text = "<doc>" + '<seg id="1" a="" b="" c="" d="" e="" f="" g="" h="">a</seg>' * 100_000
    assert column(save(tmp_path / "f.xml", text + "</doc>")) == ["a"] * 100_000
