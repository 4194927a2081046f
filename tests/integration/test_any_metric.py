"""The tables that translate further texts take any metric too, and count seeds and documents."""

import json
import sys
from statistics import fmean

import pandas as pd
import pytest
import sacrebleu

from comparing import WORDS, damaged, save_lines, sentences
from helpers import Workplace, lines, save, scores_in

SOURCE, REFERENCE = sentences(60)
# It knows no capitals, and its seed decides which word it forgets.
PROGRAM = f"""
import sys
words = list({WORDS!r}.items())
del words[int(sys.argv[1])]
for line in sys.stdin:
    for source, target in words:
        line = line.replace(source, target)
    print(line, end="")
"""
ERRORS = {"careful": 0.1, "careless": 0.7}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    workplace = Workplace(tmp_path_factory.mktemp("any"))
    texts = {
        "noisy": [line if at % 2 else line.upper() for at, line in enumerate(SOURCE)],
        "clean": SOURCE,
        "target": REFERENCE,
        "given": damaged(REFERENCE, 0.1),
        "documents": [at // 3 for at in range(60)],
        **{name: [errors] * 60 for name, errors in ERRORS.items()},
    }
    for name, text in texts.items():
        save_lines(workplace.root / name, text)
    save(workplace.root / "mt.py", PROGRAM)
    given = {
        name: {
            "kind": "translations",
            "files": {"posts": {"source": "given"}},
            "scores": [{"metric": "slips", "text": "posts", "source": name}],
        }
        for name in ERRORS
    }
    of_mine = {"title": "A table", "tests": ["posts"]}
    experiment = {
        "languages": {"source": "French", "target": "English"},
        "seeds": 2,
        "lower_is_better": ["slips"],
        "sources": {name: {"path": name} for name in texts},
        "corpora": {"posts": {"read": {c: {"source": c} for c in ("noisy", "clean", "target")}}},
        "tests": {
            "posts": {
                "documents": {"source": "documents"},
                "noise_rates": [0.3],
                "stress": {"rates": [0.3]},
            }
        },
        "systems": {
            "mine": {
                "kind": "command",
                "run": [sys.executable, "mt.py", "{seed}"],
                "samples": True,
            },
            **given,
        },
        "tables": {
            "slips": {"kind": "scores", "metric": "slips", **of_mine},
            "rates": {"kind": "noise-rates", "metric": "chrf", "systems": ["mine"], **of_mine},
            "stress": {"kind": "stress", "systems": ["mine"], **of_mine},
            "ablation": {
                "kind": "ablation",
                "system": "mine",
                "metrics": ["chrf-drop"],
                "changes": {"case": {"decoding": {"case": True}}},
                **of_mine,
            },
        },
    }
    save(workplace.root / "mine.yaml", json.dumps(experiment))
    workplace.snakemake("--config", "experiment=mine.yaml")
    return workplace.root / "results/mine"


def table(results, name):
    return pd.read_csv(results / f"tables/{name}.tsv", sep="\t", index_col=0)


def chrf(results, system, text):
    runs = (results / f"translations/{system}{seed}/{text}.txt" for seed in ("", "-seed2"))
    return fmean(sacrebleu.corpus_chrf(lines(run), [REFERENCE]).score for run in runs)


def test_an_imported_metric_that_counts_errors_ranks_the_lowest_first(results):
    assert list(table(results, "slips").index[:2]) == ["careful", "careless"]
    assert "| **0.100" in (results / "tables/slips.md").read_text()


def test_noise_rates_are_by_the_chosen_metric_over_all_seeds(results):
    ours = scores_in(results)["mine/mean", "posts", "chrf-noised-0.3"]
    assert ours == pytest.approx(chrf(results, "mine", "posts.noised"))


def test_an_ablation_of_a_drop_has_each_change_translate_the_clean_source(results):
    whole, changed = (
        chrf(results, name, "posts.clean") - chrf(results, name, "posts")
        for name in ("mine", "mine-case")
    )
    assert changed < whole
    assert table(results, "ablation")["posts"]["case"] == round(changed - whole, 1)
    row = table(results, "ablation").loc["none: mine"]
    assert row["posts (chrF)"] == round(chrf(results, "mine", "posts"), 1)
    assert row["posts (chrF) low"] < row["posts (chrF)"] < row["posts (chrF) high"]


def test_a_stress_test_has_every_seed_translate_its_copies(results):
    first, second = (
        lines(results / f"translations/{r}/posts.stressed.txt") for r in ("mine", "mine-seed2")
    )
    assert first != second
    assert table(results, "stress").eval("`cost low` < cost < `cost high`").iloc[0]
