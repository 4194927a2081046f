"""`noisymt compare` as a user runs it, and the same analyses in an experiment."""

import json
import os
import pty
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest

import noisymt as package
from comparing import damaged, save_lines, sentences
from helpers import Checkout, Workplace, lines, noisymt, save
from noisymt.evaluation.learnt import COMET_VARIABLE

CLEAN_SOURCE, REFERENCE = sentences(60)
SYSTEMS = {"Llama-3.1": 0.3, "b": 0.7}
COMMAND = "compare --source posts.fr --ref posts.en noisy --out out".split()  # noqa: SIM905
TWINS = "--clean-source clean.fr --clean-outputs clean --labels labels".split()  # noqa: SIM905

EXPERIMENT = """
languages: {source: French, target: English}
sources:
  fr: {path: posts.fr}
  en: {path: posts.en}
  clean: {path: clean.fr}
  labels: {path: labels}
  a: {path: noisy/Llama-3.1.txt}
  a-clean: {path: clean/Llama-3.1.txt}
  a-comet: {path: comet/Llama-3.1.json}
  b: {path: noisy/b.txt}
  b-clean: {path: clean/b.txt}
  b-comet: {path: comet/b.json}
corpora: {posts: {read: {noisy: {source: fr}, clean: {source: clean}, target: {source: en}}}}
tests: {posts: {labels: {source: labels}}}
systems:
  Llama-3.1:
    kind: translations
    files: {posts: {source: a}, posts.clean: {source: a-clean}}
    scores: [{metric: comet, text: posts, source: a-comet}]
  b:
    kind: translations
    files: {posts: {source: b}, posts.clean: {source: b-clean}}
    scores: [{metric: comet, text: posts, source: b-comet}]
"""


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "posts.fr": map(str.upper, CLEAN_SOURCE),
        "clean.fr": CLEAN_SOURCE,
        "posts.en": REFERENCE,
    }
    texts["labels"] = ["<b>case</b>", "typo", ""] * 20
    for system, share in SYSTEMS.items():
        texts[f"noisy/{system}.txt"] = ["I can't assist with that.", *damaged(REFERENCE, share)[1:]]
        texts[f"clean/{system}.txt"] = damaged(REFERENCE, 0.1)
        texts[f"comet/{system}.json"] = [json.dumps({"comet": [share, 0.5] * 30})]
    for name, text in texts.items():
        save_lines(tmp_path / name, text)


def sheet(folder, name):
    return pd.read_csv(Path(folder, f"{name}.tsv"), sep="\t")


def written():
    return {str(f.relative_to("out")) for f in Path("out").glob("[!.]*/*")}


def test_it_writes_what_python_returns_and_prints_an_aligned_ranking():
    printed = noisymt(*COMMAND, *TWINS).stdout.splitlines()
    assert [line.split()[0] for line in printed[:3]] == ["system", *SYSTEMS]
    assert len({len(line) for line in printed[:3]}) == 1
    given = {"clean_source": "clean.fr", "clean_outputs": "clean", "labels": "labels"}
    found = package.compare("noisy", source="posts.fr", references="posts.en", **given)
    assert printed[4:-2] == [f"- {finding}" for finding in found.findings]
    assert len(lines(Path("out/findings.md"))) == len(found.findings)
    for name in ("robustness", "significance", "flags"):
        pd.testing.assert_frame_equal(
            sheet("out", name), getattr(found, name), check_dtype=False, atol=1e-5
        )
    page = Path("out/report.html").read_text()
    assert "&lt;b&gt;case" in page and "<b>case" not in page
    assert {"tables/drops.tex", "tables/labels.md", "figures/drops.pdf"} <= written()


def test_labels_as_a_spreadsheet_saves_them():
    save_lines(Path("labels.csv"), ['"case, typo"\r', "typo,\r", ",\r"] * 20)
    found = package.compare(
        "noisy",
        source="posts.fr",
        references="posts.en",
        clean_outputs="clean",
        labels="labels.csv",
    )
    assert dict(found.robustness[["test", "lines"]].to_numpy()) == {
        "posts": 60,
        "posts/typo": 40,
        "posts/case": 20,
    }


def test_an_experiment_gets_the_same_results(tmp_path):
    assert noisymt(*COMMAND, *TWINS, "--scores", "comet=comet").returncode == 0
    save(tmp_path / "mine.yaml", EXPERIMENT)
    Workplace(tmp_path).snakemake("--config", "experiment=mine.yaml")
    for name in ("robustness", "flags"):
        pd.testing.assert_frame_equal(sheet("results/mine", name), sheet("out", name))
    for name, metric in [
        ("scores", "comet"),
        ("scores", "consistency"),
        ("significance", "bleu-drop"),
    ]:
        ours, theirs = (
            own[own["metric"] == metric].reset_index(drop=True)
            for own in (sheet("out", name), sheet("results/mine", name))
        )
        assert len(ours)
        pd.testing.assert_frame_equal(ours, theirs)
    assert "On posts, Llama-3.1 loses least" in Path("results/mine/report.html").read_text()


def test_a_second_run_leaves_nothing_of_the_first_and_spares_the_users_files():
    noisymt(*COMMAND, *TWINS)
    save(Path("out/tables/mine.tex"), "mine")
    assert noisymt(*COMMAND).returncode == 0
    assert {Path(name).stem for name in written()} == {"ranking", "leads", "flags", "mine"}
    assert sheet("out", "robustness").empty
    save(Path("out/findings.md"), "my notes")
    assert "findings.md has been changed since" in noisymt(*COMMAND).stderr
    assert Path("out/findings.md").read_text() == "my notes"


@pytest.mark.parametrize(
    ("file", "more", "message"),
    [
        ("noisy/c.txt", [], "posts.fr has 60 lines but noisy/c.txt has 1 lines"),
        ("other/b.en", ["other/b.en"], "noisy/b.txt and other/b.en would both be called b"),
        ("other/b.txt", ["--clean-outputs", "other"], "other: there is no clean output for Llama"),
        ("out/scores.tsv", [], "out/scores.tsv is not noisymt's"),
        ("x", ["--test", "crapbank"], "Give either a test's name, or a source"),
        ("x", ["--metric", "comte"], "did you mean 'comet'?"),
    ],
)
def test_bad_input_gets_one_sentence_and_writes_nothing(file, more, message):
    save(Path(file), "one line\n")
    refused = noisymt(*COMMAND[:-2], *more, "--out", "out", "--language", "en")
    assert (refused.returncode, refused.stderr.count("\n")) == (1, 1)
    assert message in refused.stderr
    assert not Path("out/report.html").exists()


def test_score_aligns_its_table_only_for_a_terminal():
    arguments = "score", "--ref", "posts.en", "noisy/b.txt", "noisy/Llama-3.1.txt"
    ours, theirs = pty.openpty()
    subprocess.run(
        [Path(sys.executable).with_name("noisymt"), *arguments], stdout=theirs, check=True
    )
    shown, piped = (
        os.read(ours, 9999).decode().splitlines(),
        noisymt(*arguments).stdout.splitlines(),
    )
    assert [row.split() for row in shown[:9]] == [row.rpartition("\t")[0].split() for row in piped]
    assert len({len(row) for row in shown[5:9]}) == 1


def test_comet_gets_each_line_once_and_its_scores_come_back_in_place(tmp_path, monkeypatch):
    """The program here is a stand-in, which scores a line by its length."""
    program = save(
        tmp_path / "comet-score",
        f"""#!{sys.executable}
import json, sys
given = dict(zip(sys.argv, sys.argv[1:]))
rows = list(zip(*(open(given[option]) for option in ("-s", "-t", "-r"))))
assert len(rows) == len(set(rows))
json.dump({{"t": [{{"COMET": len(row[1]) / 100}} for row in rows]}}, open(given["--to_json"], "w"))
""",
    )
    program.chmod(0o755)
    monkeypatch.setenv(COMET_VARIABLE, str(program))
    assert noisymt(*COMMAND, *TWINS, "--metric", "comet").returncode == 0
    [found] = (
        sheet("out", "robustness")
        .query("system == 'b' and test == 'posts' and metric == 'comet'")
        .itertuples()
    )
    lengths = [len(Path(side, "b.txt").read_text()) / 60 for side in ("clean", "noisy")]
    assert [found.clean, found.noisy] == pytest.approx(lengths)


def test_bertscore_is_that_of_its_package():
    from bert_score import score

    model, output = "distilbert-base-uncased", lines(Path("noisy/b.txt"))
    try:
        expected = score(output, REFERENCE, model_type=model)[2].sum().item()
    except OSError:
        pytest.skip(f"{model} cannot be downloaded here")
    found = package.compare(
        {"b": [*output, ""]},
        source=[*CLEAN_SOURCE, "x"],
        references=[[*REFERENCE, "y"]],
        metrics=[f"bertscore={model}"],
    )
    [ours] = found.scores.query("metric == 'bertscore' and test == 'test'").itertuples()
    assert ours.value == pytest.approx(100 * expected / 61, abs=1e-3)
    assert f"{model}_L5" in ours.signature


def test_a_test_of_sacrebleus_by_name(tmp_path, monkeypatch):
    """Its archive is in sacreBLEU's cache already, with made-up text."""
    monkeypatch.setenv("SACREBLEU", str(tmp_path))
    documents = "".join(
        f'<doc id="{n}" origlang="en" domain="{"social" if n < 9 else "news"}">'
        f'<src lang="en"><seg id="1">{REFERENCE[n]}</seg></src>'
        f'<ref lang="de" translator="refA"><seg id="1">{CLEAN_SOURCE[n]}</seg></ref></doc>'
        for n in range(12)
    )
    save(tmp_path / "wmt24/raw/xml/wmttest2024.en-de.all.xml", f"<dataset>{documents}</dataset>")
    save(tmp_path / "wmt24/raw/wmt24.data_onlyxml.tar.gz", "fetched")
    assert noisymt("tests", "wmt24-en-de-social").stdout.splitlines() == REFERENCE[:9]
    assert "has no subset 'sozial'" in noisymt("tests", "wmt24-en-de-sozial").stderr
    save(
        tmp_path / "mine.yaml",
        "languages: {source: en, target: de}\ntests: {wmt24-en-de-social: {}}",
    )
    goal = "results/mine/corpora/wmt24-en-de-social"
    # Not in forks, since sacreBLEU reads that variable when it is imported.
    Checkout.create(tmp_path).snakemake(goal, "--config", "experiment=mine.yaml")
    assert lines(Path(goal, "target.txt")) == CLEAN_SOURCE[:9]
