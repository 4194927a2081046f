"""TER, samples of ratings, slices and failing claims, in experiments and on published outputs."""

import json
from statistics import fmean

import pandas as pd
import pytest
import sacrebleu

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import Workplace, lines, save, scores_in
from helpers import noisymt as command
from noisymt import InputError
from noisymt.corpora import named
from noisymt.text.languages import Languages

SOURCE, REFERENCE = sentences(60)
TEXTS = {
    "noisy": [line.upper() if at % 2 else line for at, line in enumerate(SOURCE)],
    "clean": SOURCE,
    "target": REFERENCE,
    "good": damaged(REFERENCE, 0.2),
    "bad": damaged(REFERENCE, 0.9),
    "from-clean": damaged(REFERENCE, 0.1),
    "good-esa": [*range(50, 90), *["None"] * 20],
    "bad-esa": [*[""] * 20, *range(30, 60), *[""] * 10],
}
RUN = "--config", "experiment=e.yaml"
FAILING = *RUN, "fail_if_reversed=true"


def claim(higher, *lower, metric="bleu", test="posts"):
    return {"says": "So it is", "metric": metric, "tests": [test], "above": {higher: lower}}


def declare(workplace, **keys):
    systems = {
        name: {
            "kind": "translations",
            "files": {"posts": {"source": name}, "posts.clean": {"source": "from-clean"}},
            "scores": [{"metric": "esa", "text": "posts", "source": f"{name}-esa"}],
        }
        for name in ("good", "bad")
    }
    experiment = {
        "languages": {"source": "fr", "target": "en"},
        "sources": {name: {"path": name} for name in TEXTS},
        "corpora": {"posts": {"read": {c: {"source": c} for c in ("noisy", "clean", "target")}}},
        "tests": {"posts": {"subsets": {"few": {"matching": "^ma soeur r"}}}},
        "systems": systems,
    }
    save(workplace.root / "e.yaml", json.dumps(experiment | keys))


@pytest.fixture(scope="module")
def workplace(tmp_path_factory):
    workplace = Workplace(tmp_path_factory.mktemp("asked"))
    for name, text in TEXTS.items():
        save_lines(workplace.root / name, text)
    return workplace


@pytest.mark.parametrize(
    "keys",
    [
        {},
        {"metrics": ["ter"]},
        {"tables": {"t": {"kind": "scores", "title": "T", "metric": "ter-drop"}}},
        {"claims": {"c": claim("bad", "good", metric="ter")}},
    ],
)
def test_an_experiment_counts_ter_wherever_it_is_named(workplace, keys):
    declare(workplace, **keys)
    workplace.snakemake("results/e/scores.tsv", *RUN)
    ter = scores_in(workplace.root / "results/e").get(("bad", "posts", "ter"))
    expected = sacrebleu.corpus_ter(TEXTS["bad"], [REFERENCE]).score
    assert ter == (pytest.approx(expected) if keys else None)


def test_a_claim_on_ratings_rests_on_the_lines_that_both_systems_have(workplace):
    table = {"kind": "scores", "title": "Ratings", "metric": "esa"}
    declare(workplace, claims={"c": claim("good", "bad", metric="esa")}, tables={"t": table})
    assert "No claim is reversed." in workplace.snakemake(*FAILING)
    results = workplace.root / "results/e"
    assert scores_in(results)["bad", "posts", "esa"] == fmean(range(30, 60))
    tested = pd.read_csv(results / "significance.tsv", sep="\t").query("metric == 'esa'")
    assert set(tested["difference"]) == {40}
    assert tested["ci_low"].nunique() == 1  # The stored statistics give what the fresh ones did.
    page = (results / "report.html").read_text()
    assert "good 79.5, bad 39.5 on the 20 lines that both have, a difference of 40.0" in page


def test_a_reversed_comparison_fails_the_run_even_with_nothing_to_build(workplace):
    declare(workplace, claims={"mine": claim("bad", "good", "copy-source")})  # It holds in part.
    sentence = "The claim mine is reversed: on posts, bad is significantly below good, by "
    for is_built in (False, True):
        status, said = workplace.run(*FAILING)
        assert (status, "Nothing to be done" in said) == (3, is_built)
        assert said.splitlines()[-1].startswith(sentence)
        assert "holds in part" in (workplace.root / "results/e/report.html").read_text()
    assert workplace.run(*RUN)[0] == workplace.run("--dry-run", *FAILING)[0] == 0


@pytest.mark.parametrize(
    ("claims", "message"),
    [
        ({}, "this run settles no claim"),
        ({"c": claim("good", "bad", test="posts/few")}, "claims.c cannot be tested: too few lines"),
    ],
)
def test_a_run_that_tests_no_claim_does_not_pass(workplace, claims, message):
    declare(workplace, claims=claims)
    status, said = workplace.run("results/e/scores.tsv", *FAILING)
    assert status == 1
    assert message in said


def test_ter_on_rocs_mt(shared):
    expected = {"GPT4-5shot": 46.07, "NLLB_Greedy": 51.92, "ONLINE-W": 41.26}
    files = [shared / f"outputs/rocs-en-de/noisy/{system}.txt" for system in expected]
    results = noisymt.compare(files, test="rocs-mt-en-de", mirror=shared / "mirror", metrics="ter")
    assert results.ranking("ter") == pytest.approx(expected, abs=0.005)


def test_a_slice_is_the_same_in_the_commands_and_in_an_experiment(shared, tmp_path):
    name, mirror, rows = "rocs-mt-en-de-lines-101-400", shared / "mirror", slice(100, 400)
    whole = named.fetch_test("rocs-mt-en-de", mirror)
    assert command("tests", name, "--mirror", mirror).stdout.splitlines() == whole.source[rows]
    noisy, clean = (shared / f"outputs/rocs-en-de/{s}/ONLINE-W.txt" for s in ("noisy", "clean"))
    cut = {"outputs": {"w": lines(noisy)[rows]}, "clean_outputs": {"w": lines(clean)[rows]}}
    texts = {
        key: getattr(whole, key)[rows] for key in ("source", "clean_source", "labels", "documents")
    }
    references = [whole.references[0][rows]]
    expected = noisymt.compare(**cut, **texts, references=references, name=name).robustness
    for given in (cut, {"outputs": {"w": noisy}, "clean_outputs": {"w": clean}}):
        assert noisymt.compare(**given, test=name, mirror=mirror).robustness.equals(expected)

    files = {name: "noisy", f"{name}.clean": "clean"}
    readings = {text: {"source": source, "rows": [101, 400]} for text, source in files.items()}
    experiment = {
        "languages": {"source": "en", "target": "de"},
        "sources": {"noisy": {"path": str(noisy)}, "clean": {"path": str(clean)}},
        "tests": {name: {}},
        "systems": {"w": {"kind": "translations", "files": readings}},
    }
    save(tmp_path / "e.yaml", json.dumps(experiment))
    Workplace(tmp_path).snakemake("results/e/scores.tsv", *RUN, f"mirror={mirror}")
    found = pd.read_csv(tmp_path / "results/e/robustness.tsv", sep="\t")
    pd.testing.assert_frame_equal(found, expected, check_dtype=False, atol=1e-3)


def test_scores_of_the_whole_test_are_cut_to_a_slice(shared):
    folder, system = shared / "outputs/crapbank-blind", "nllb-200-3.3B"
    results = noisymt.compare(
        folder / f"noisy/{system}.txt",
        test="crapbank-blind-lines-11-60",
        mirror=shared / "mirror",
        scores={"comet": folder / "comet"},
    )
    comet = json.loads((folder / f"comet/{system}.json").read_text())["comet"][10:60]
    assert results.score(system, "comet").value == pytest.approx(100 * fmean(comet))
    assert results.is_blind


def test_a_slice_of_pmumt_keeps_its_clean_references_in_step(shared):
    whole, part = (named.fetch_test(n, shared / "mirror") for n in ("pmumt", "pmumt-lines-5-9"))
    assert part.clean_references == (whole.clean_references[0][4:9],)


@pytest.mark.parametrize("rows", ["0-5", "9-5", "1-61"])
def test_a_slice_lies_within_its_test(monkeypatch, rows):
    fetched = named.Fetched(Languages(source="en", target="de"), SOURCE, [REFERENCE], "")
    monkeypatch.setattr(named.FromSacreBleu, "fetch", lambda test: fetched)
    assert named.fetch_test("wmt24-en-de-social-lines-2-3").source == SOURCE[1:3]
    with pytest.raises(InputError, match="from 1 to the test's 60"):
        named.fetch_test(f"wmt24-en-de-lines-{rows}")
