"""Normalisers scored by themselves, through the real DAG."""

import csv
import sys

import pytest
import yaml

import noisymt
import warm
from helpers import lines, save
from noisymt import InputError
from noisymt.core.layout import Layout
from noisymt.experiment.load import load_experiment

# Each post has two wrong words. The program fixes one, and spoils a word in every fourth post.
THINGS = ["cat", "dog", "house", "game"] * 6
POSTS = [
    [("u", "you"), ("luv", "love"), (t, t), (f"no{n}", f"no{n}")] for n, t in enumerate(THINGS)
]
FIX = "import sys\nsys.stdout.write(sys.stdin.read().replace('luv', 'love').replace('cat', 'hat'))"
PROGRAM = {"kind": "command", "run": [sys.executable, "fix.py"], "task": "normalise"}


def read(source):
    return {"read": {column: {"source": source, "field": column} for column in ("noisy", "clean")}}


def declare(place, corpora=None, table=None, **keys):
    save(place / "dev.norm", "\n".join("".join(f"{a}\t{b}\n" for a, b in p) for p in POSTS))
    save(place / "train.norm", "u\tyou\nluv\tlove\n")
    save(place / "fix.py", FIX)
    declared = {
        "languages": {"source": "English", "target": "German"},
        "sources": {name: {"path": f"{name}.norm"} for name in ("dev", "train")},
        "corpora": {"posts": read("dev"), "earlier": read("train"), **(corpora or {})},
        "tests": {"posts": {}},
        "systems": {"fix": PROGRAM},
        "tables": {"words": {"kind": "normalisation", "title": "Words", **(table or {})}},
    }
    return save(place / "mine.yaml", yaml.safe_dump(declared | keys))


def test_a_table_has_the_commands_figures_and_both_baselines(tmp_path, own_cache):
    declare(tmp_path, table={"train": "earlier"})
    ended = warm.snakemake(tmp_path, "--config", "experiment=mine.yaml")
    assert ended.code == 0, ended.output
    results = tmp_path / "results/mine"
    scores, tested = (
        [
            r
            for r in csv.DictReader(lines(results / name), delimiter="\t")
            if "-reduction" in r["metric"]
        ]
        for name in ("scores.tsv", "significance.tsv")
    )
    assert {row["system"]: float(row["value"]) for row in scores} == {
        "fix": 100 * (24 - 6) / 48,
        "most-frequent-replacement": 100,
        "leave-as-is": 0,
    }
    assert [row["family"] for row in tested] == ["tables.words:posts:error-reduction"] * 3
    output = {"fix": results / "translations/fix/posts.txt"}
    alone = noisymt.score_normalisers(output, tmp_path / "dev.norm")["fix"].scores[
        "error-reduction"
    ]
    assert [float(scores[0][end]) for end in ("ci_low", "ci_high")] == pytest.approx(
        [alone.low, alone.high], abs=0.01
    )
    assert (
        "| most-frequent-replacement | posts | **100.0" in (results / "tables/words.md").read_text()
    )
    assert "significantly below the 100.0" in (results / "report.html").read_text()


def test_a_baseline_that_has_seen_test_posts_is_marked(tmp_path, own_cache):
    declare(tmp_path, {"some": {"concat": ["posts"], "sample": {"rows": 5}}}, {"train": "some"})
    table = "results/mine/tables/words.md"
    assert warm.snakemake(tmp_path, table, "--config", "experiment=mine.yaml").code == 0
    assert "data: 5 of posts for most-frequent-replacement." in (tmp_path / table).read_text()


FILLED = {
    "raw": {"read": {"noisy": {"source": "dev", "field": "noisy"}}},
    "filled": {"fill": {"corpus": "raw", "column": "clean", "system": "fix"}},
    "joined": {"concat": ["filled", "earlier"]},
}


@pytest.mark.parametrize(
    ("table", "tests", "message"),
    [
        ({"tests": ["joined"]}, ["joined"], "a system wrote the `clean` column of 'joined'"),
        ({}, ["filled", "raw"], "no test has a `noisy` column and a `clean` one that no system"),
        ({"train": "posts"}, ["posts"], "train: 'posts' is a test"),
        ({"train": "raw"}, ["posts"], "train: 'raw' needs both"),
    ],
)
def test_only_real_corrections_are_a_reference(tmp_path, table, tests, message):
    file = declare(tmp_path, FILLED, table, tests={test: {} for test in tests})
    with pytest.raises(InputError, match=message):
        load_experiment(file)


def test_a_named_test_brings_its_training_corpus(tmp_path):
    file = declare(
        tmp_path, table={"train": "multilexnorm-en-train"}, tests={"multilexnorm-en": {}}
    )
    assert load_experiment(file).columns("multilexnorm-en-train") == {"noisy", "clean"}
    with pytest.raises(InputError, match="it is from German, unlike `languages`"):
        load_experiment(declare(tmp_path, tests={"multilexnorm-de": {}}))


def test_a_target_scores_only_the_normalisers_of_its_systems(tmp_path):
    translator = {"kind": "command", "run": ["cat"]}
    systems = {"fix": PROGRAM, "other": PROGRAM, "mt": translator | {"normaliser": "fix"}}
    file = declare(tmp_path, systems=systems, targets={"small": {"systems": ["mt"]}})
    views = (load_experiment(file).view(Layout(tmp_path), goal) for goal in ("", "small"))
    assert [view.declared["words"].own_systems(view) for view in views] == [
        ["fix", "other"],
        ["fix"],
    ]
