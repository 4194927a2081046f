"""The commands and the pipeline give the same numbers, and tables and claims take any of them."""

import json
import random
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
import sacrebleu

from comparing import damaged, save_lines, sentences
from helpers import Workplace, lines, noisymt, save

SOURCE, REFERENCE = sentences(240)
# The share of lines with a wrong word, for each seed. From the clean source, it is a third of that.
SHARES = {"good": [0.1, 0.15, 0.2], "bad": [1, 0.75, 0.95], "fixed": [0.45], "twin": [0.45]}
KEYS = {
    "scores": ["system", "test", "metric"],
    "significance": ["family", "system", "other"],
    "robustness": ["system", "test", "metric"],
    "flags": ["system", "line", "flag"],
}


def runs_of(system):
    return [system, *(f"{system}-seed{n}" for n in range(2, len(SHARES[system]) + 1))]


def write_texts(root):
    generator = random.Random(1)
    save_lines(root / "clean.fr", SOURCE)
    save_lines(root / "posts.fr", [line.upper() for line in SOURCE])
    save_lines(root / "posts.en", REFERENCE)
    save_lines(root / "documents.txt", [f"post {at // 4}" for at in range(len(SOURCE))])
    save_lines(root / "labels.txt", [generator.choice(["typo", "slang", ""]) for _ in SOURCE])
    for system, shares in SHARES.items():
        for run, share in zip(runs_of(system), shares, strict=True):
            for side, own_share in {"noisy": share, "clean": share / 3}.items():
                output = damaged(REFERENCE, own_share, seed=f"{run} {side}")
                if (run, side) == ("bad-seed2", "noisy"):
                    output[:12] = ["yes", ""] * 6  # In a row, they would be a program's message.
                save_lines(root / side / f"{run}.txt", output)
                comet = [0.9 if a == b else 0.5 for a, b in zip(output, REFERENCE, strict=True)]
                save_lines(root / f"comet-{side}" / f"{run}.txt", comet)


def experiment(root):
    files = [file for file in root.rglob("*") if file.suffix in (".txt", ".fr", ".en")]
    names = {"-".join(file.relative_to(root).parts).replace(".", "-"): file for file in files}

    def outputs(run):
        texts = {"posts": "noisy", "posts.clean": "clean"}
        return {
            "files": {text: {"source": f"{side}-{run}-txt"} for text, side in texts.items()},
            "scores": [
                {"metric": "comet", "text": text, "source": f"comet-{side}-{run}-txt"}
                for text, side in texts.items()
            ],
        }

    def system(first, *further):
        seeds = {"further_seeds": list(map(outputs, further))} if further else {}
        return {"kind": "translations", **outputs(first), **seeds}

    def claim(above, **keys):
        return {"says": "So it is.", "tests": ["posts"], "above": above, **keys}

    def table(metric, **keys):
        return {"kind": "scores", "title": metric, "metric": metric, **keys}

    columns = {"noisy": "posts-fr", "clean": "clean-fr", "target": "posts-en"}
    return {
        "languages": {"source": "French", "target": "English"},
        "seeds": 3,
        "sources": {name: {"path": str(file)} for name, file in names.items()},
        "corpora": {"posts": {"read": {key: {"source": name} for key, name in columns.items()}}},
        "tests": {
            "posts": {
                "documents": {"source": "documents-txt"},
                "labels": {"source": "labels-txt"},
                "subsets": {"winter": {"matching": "HIVER"}},
            }
        },
        "systems": {name: system(*runs_of(name)) for name in SHARES},
        "tables": {
            "comet": table("comet", systems=["good", "bad"]),
            "drop": table("bleu-drop"),
            "blanks": table("flagged-blank-drop", tests=["posts"]),
            "won": {
                "kind": "recovery",
                "title": "Won back",
                "metric": "comet",
                "tests": ["posts"],
                "pairs": [{"system": "good", "without": "bad"}],
            },
        },
        "claims": {
            "holds": claim({"good": ["bad", "fixed"]}, metric="comet"),
            "reversed": claim({"good": ["bad"]}, metric="comet-drop"),
            "some": claim({"fixed": ["bad", "twin"]}),
            "against": claim({"fixed": ["good", "twin"]}),
            "equal": claim({"fixed": ["twin"]}, margin=6),
            "open": claim({"fixed": ["twin"]}, margin=0.1, tests=["posts/winter"]),
        },
    }


@pytest.fixture(scope="module")
def texts(tmp_path_factory):
    write_texts(root := tmp_path_factory.mktemp("texts"))
    return root


@pytest.fixture(scope="module")
def results(texts, tmp_path_factory):
    workplace = Workplace(tmp_path_factory.mktemp("pipeline"))
    save(workplace.root / "mine.yaml", json.dumps(experiment(texts)))
    workplace.snakemake("--config", "experiment=mine.yaml")
    return workplace.root / "results/mine"


@pytest.fixture(scope="module")
def compared(texts, tmp_path_factory):
    out = tmp_path_factory.mktemp("compared")
    files = {"source": "posts.fr", "ref": "posts.en", "labels": "labels.txt"}
    files |= {"clean-source": "clean.fr", "clean-outputs": "clean", "documents": "documents.txt"}
    done = noisymt(
        *("compare", texts / "noisy", "--seeds", "--language", "en", "--out", out),
        *(f"--{option}={texts / name}" for option, name in files.items()),
        f"--scores=comet={texts / 'comet-noisy'}",
        f"--clean-scores=comet={texts / 'comet-clean'}",
    )
    assert done.returncode == 0, done.stderr
    return out


def sheet(folder, name):
    return pd.read_csv(folder / f"{name}.tsv", sep="\t", keep_default_na=False, na_values=[""])


def table(folder, name):
    return sheet(folder, f"tables/{name}").set_index("claim" if name == "claims" else "system")


def with_interval(table, column, row):
    """A figure, which must have one."""
    low, figure, high = table.loc[row, [f"{column} low", column, f"{column} high"]]
    assert low <= figure <= high
    return figure


def bleu(texts, side, run):
    return sacrebleu.corpus_bleu(lines(texts / side / f"{run}.txt"), [REFERENCE]).score


@pytest.mark.parametrize("name", KEYS)
def test_the_pipeline_has_every_row_of_the_command_with_the_same_numbers(results, compared, name):
    ours, theirs = (sheet(folder, name).set_index(KEYS[name]) for folder in (compared, results))
    assert len(ours) >= 12 and ours.index.is_unique and theirs.index.is_unique
    pd.testing.assert_frame_equal(theirs.loc[ours.index], ours, check_exact=True)


@pytest.mark.parametrize("name", ["ranking", "drops", "flags"])
def test_both_write_the_same_tables(results, compared, name):
    theirs = table(results, f"compare.{name}").drop(columns="test")
    theirs = theirs.rename(lambda system: system.removesuffix(" ‡"))
    pd.testing.assert_frame_equal(theirs, table(compared, name))


def test_score_agrees_with_both(texts, results):
    outputs = [texts / f"noisy/{name}.txt" for name in ("fixed", "twin")]
    options = ["--ref", texts / "posts.en", "--documents", texts / "documents.txt", "--json"]
    _, twin = json.loads(noisymt("score", *outputs, *options).stdout)
    scores = sheet(results, "scores").set_index(KEYS["scores"])
    tests = sheet(results, "significance")
    tests = tests[tests[["system", "other"]].isin(["fixed", "twin"]).all(axis=1)]
    for metric in ("bleu", "bleu-intl", "chrf", "bleu-masked"):
        value, low, high, signature = scores.loc["twin", "posts", metric]
        assert [twin[metric], *twin["intervals"][metric]] == pytest.approx([value, low, high])
        assert twin["signatures"][metric] == signature
        [p] = tests[tests["family"] == f"ranking:posts:{metric}"]["p"]
        assert twin["p"][metric] == pytest.approx(p, abs=1e-6)


def test_every_p_value_is_corrected_within_its_named_family_and_none_is_0(results):
    rows = sheet(results, "significance")
    assert {"ranking:posts:bleu", "tables.comet:posts/winter:comet"} < set(rows["family"])
    assert rows["p"].min() == 0.0001
    for _, family in rows.groupby("family"):
        assert len(family[["test", "metric"]].drop_duplicates()) == 1
        ordered = family.sort_values("p")
        expected = (ordered["p"] * np.arange(len(family), 0, -1)).cummax().clip(upper=1)
        assert list(ordered["p_holm"]) == pytest.approx(list(expected), abs=1e-5)
    page = (results / "report.html").read_text()
    assert "corrects the p-values within each family" in page


def test_every_pair_is_ranked_and_has_one_order_in_all_families(results):
    rows = sheet(results, "significance")
    pairs = set(zip(rows["system"], rows["other"], strict=True))
    assert not pairs & {(other, system) for system, other in pairs}
    assert set(rows[rows["family"].str.startswith("ranking")]["family"].value_counts()) == {6}
    ranks = table(results, "compare.ranking").rename(lambda name: name.split()[0])
    assert ranks["rank"].to_dict() == {"good": 1, "fixed": 2, "twin": 2, "bad": 4}
    assert ranks["rank worst"].to_dict() == {"good": 1, "fixed": 3, "twin": 3, "bad": 4}


def test_every_figure_uses_every_seed(texts, results):
    clean, noisy = (
        [bleu(texts, side, run) for run in runs_of("bad")] for side in ("clean", "noisy")
    )
    scores = sheet(results, "scores").set_index(KEYS["scores"])["value"]
    assert [scores[run, "posts", "bleu"] for run in runs_of("bad")] == pytest.approx(noisy)
    assert scores["bad/mean", "posts", "bleu"] == pytest.approx(fmean(noisy))
    drop = sheet(results, "robustness").set_index(KEYS["robustness"]).loc["bad", "posts", "bleu"]
    assert drop["drop"] == pytest.approx(fmean(clean) - fmean(noisy))
    assert with_interval(table(results, "compare.ranking"), "BLEU", "bad ‡") == round(
        fmean(noisy), 1
    )
    # Only the second seed has blanks, on 6 of its 240 lines.
    assert table(results, "compare.flags")["blank (% of lines)"]["bad ‡"] == 0.8


def test_a_failure_has_one_rate_under_both_its_names(results):
    scores = sheet(results, "scores").set_index(KEYS["scores"])["value"]
    assert scores["bad-seed2", "posts", "shortened"] == 2.5
    assert scores["bad-seed2", "posts", "flagged-shortened"] == 2.5


def test_a_table_takes_an_imported_metric_and_a_drop(texts, results):
    def comet(system, side="noisy"):
        files = (texts / f"comet-{side}/{run}.txt" for run in runs_of(system))
        return 100 * fmean(float(line) for file in files for line in lines(file))

    assert with_interval(table(results, "comet"), "posts", "good") == round(comet("good"), 1)
    drops, (clean, noisy) = (
        table(results, "drop"),
        (bleu(texts, s, "twin") for s in ("clean", "noisy")),
    )
    assert with_interval(drops, "posts", "twin") == round(clean - noisy, 1)
    assert with_interval(drops, "posts (clean BLEU)", "twin") == round(clean, 1)
    assert drops.index[0] == "good" and "copy-source" not in drops.index
    assert list(table(results, "blanks").loc["bad", ["posts", "posts sd"]]) == [0.8, 1.4]
    share = 100 * (comet("good") - comet("bad")) / (comet("bad", "clean") - comet("bad"))
    won = table(results, "won")
    assert with_interval(won, "% of the drop won back", won.index[0]) == round(share)


def test_each_verdict_says_what_it_rests_on(texts, results):
    claims = table(results, "claims")
    assert claims["verdict"].to_dict() == {
        "holds": "holds",
        "reversed": "reversed",
        "some": "holds in part",
        "against": "reversed in part",
        "equal": "no difference",
        "open": "undecided",
    }
    said = claims["what it says, and the evidence"]
    gap = bleu(texts, "noisy", "fixed") - bleu(texts, "noisy", "twin")
    assert f"a difference of {gap:z.1f} [" in said["equal"] and "The margin is 6," in said["equal"]
    assert "It holds for fixed above bad on posts." in said["some"]
    assert "It is reversed for fixed above good on posts." in said["against"]
    rows = sheet(results, "significance").set_index("family")
    least = rows.loc["claims.open:posts/winter:bleu", "sensitivity"]
    assert f"could have shown a difference as small as {least:.1f}" in said["open"]
