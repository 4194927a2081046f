"""Learnt noise in experiments: what is refused, and what the real rules build and build again."""

import csv
import json

import pytest
import sacrebleu

from comparing import save_lines, sentences
from helpers import Workplace, lines, save
from noisymt.core.errors import InputError
from noisymt.experiment.load import load_experiment
from noisymt.noise.learning import learn_noise
from noisymt.noise.model import write_noise
from noisymt.text.corrections import aligned

SOURCE, TARGET = sentences(300)
CLEAN = [f"{line.capitalize()}." for line in SOURCE]
TEXTS = {
    "clean": CLEAN,
    "target": TARGET,
    "posts": [line.replace("village", "vilaj") for line in CLEAN],
    "raw": [line.replace("fenêtre", "fenetre") for line in SOURCE],
    "misspellings": ["guitare gitare"],
    "test": [line.replace("village", "vilaj") for line in CLEAN[:40]],
    "test-clean": CLEAN[:40],
    "test-target": TARGET[:40],
}
RUN = "--config", "experiment=e.yaml"
MINE = {"kind": "multitask", "size": "toy", "train": "noised", "dev": "noised", "vocabulary": "v"}


def read(**sources):
    return {"read": {column: {"source": source} for column, source in sources.items()}}


def declare(folder, noise, systems=None, tables=None, **corpora):
    for name, text in TEXTS.items():
        if not (folder / name).exists():
            save_lines(folder / name, text)
    sources = {name: {"path": name} for name in TEXTS}
    experiment = {
        "languages": {"source": "French", "target": "English"},
        "sources": sources | ({"model": {"path": "model"}} if (folder / "model").exists() else {}),
        "corpora": {
            "pairs": read(clean="clean", target="target"),
            "corrected": read(noisy="posts", clean="clean"),
            "raw": read(noisy="raw"),
            "test": read(noisy="test", clean="test-clean", target="test-target"),
            "noised": {"concat": ["pairs"], "noise": noise},
            **corpora,
        },
        "tests": {"test": {}},
        "vocabularies": {"v": {"corpus": "corrected", "size": 200, "exact": False}},
        "systems": systems or {},
        "tables": tables or {},
    }
    return save(folder / "e.yaml", json.dumps(experiment))


def rows(first, last):
    return {"read": {"noisy": {"source": "raw", "rows": [first, last]}}}


LIKE_MINE, SAMPLE = {"like": "mine"}, {"concat": ["raw"], "sample": {"rows": 5}}


@pytest.mark.parametrize(
    ("noise", "corpora", "message"),
    [
        (1.5, {}, "corpora.noised.noise: Input should be less than 1"),
        ({"lik": "raw"}, {}, "corpora.noised.noise.lik: unknown key; did you mean 'like'?"),
        ({}, {}, "corpora.noised.noise: give either `like` or `model`"),
        ({"like": "rew"}, {}, "noise.like: there is no noisy corpus 'rew'; did you mean 'raw'?"),
        ({"like": "pairs"}, {}, "'pairs' has no `noisy` column"),
        ({"like": "noised"}, {}, "it depends on itself"),
        ({"model": "raw"}, {}, "'raw' is no folder of `noisymt learn`"),
        ({"like": "corrected", "misspellings": "misspellings"}, {}, "has corrections"),
        ({"like": "test"}, {}, "noise.like: 'test' is a test"),
        (LIKE_MINE, {"mine": {"concat": ["raw", "test"]}}, "may hold rows of the test 'test'"),
        (LIKE_MINE, {"mine": read(noisy="test")}, "may hold rows of the test"),
        ({"like": "raw"}, {"test": SAMPLE}, "may hold rows of the test"),
        (LIKE_MINE, {"test": rows(1, 10), "mine": rows(10, 20)}, "may hold rows of the test"),
    ],
)
def test_mistakes_and_noise_from_a_test_are_refused(tmp_path, noise, corpora, message):
    with pytest.raises(InputError) as error:
        load_experiment(declare(tmp_path, noise, **corpora))
    assert message in str(error.value)


@pytest.mark.parametrize(
    "corpora",
    [
        {"test": SAMPLE, "mine": {"concat": ["raw"], "remove": ["test"]}},
        {
            "mine": SAMPLE,
            "rest": {"concat": ["raw"], "remove": ["mine"]},
            "test": {"concat": ["rest"]},
        },
        {"test": rows(1, 10), "mine": rows(11, 20)},
    ],
)
def test_posts_that_are_kept_apart_from_the_test_are_taken(tmp_path, corpora):
    load_experiment(declare(tmp_path, LIKE_MINE, **corpora))


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"augment": {"noise": {"like": "test"}}}, "mine.augment.noise.like: 'test' is a test"),
        ({"augment": {"noise": {"like": "raw"}}, "direction": "reverse"}, "not for `reverse`"),
    ],
)
def test_a_systems_noise_is_checked_too(tmp_path, keys, message):
    with pytest.raises(InputError, match=message):
        load_experiment(declare(tmp_path, 0.1, {"mine": MINE | {"kind": "transformer"} | keys}))


def test_a_clean_column_that_a_system_wrote_is_no_correction(tmp_path):
    filled = {"fill": {"corpus": "raw", "column": "clean", "system": "mine"}}
    joined = {"concat": ["corrected", "filled"]}
    study = load_experiment(declare(tmp_path, 0.1, {"mine": MINE}, filled=filled, joined=joined))
    assert [*filter(study.has_corrections, study.corpora)] == ["corrected", "test", "noised"]


def test_the_posts_behind_a_systems_noise_are_searched_for_a_tests_lines(tmp_path):
    systems = {"mine": MINE | {"augment": {"noise": {"like": "corrected"}}}}
    study = load_experiment(declare(tmp_path, {"like": "raw"}, systems))
    assert study.seen_by("mine") == ["corrected", "noised", "raw"]


def test_noise_from_corrections_reaches_corpora_and_systems_and_follows_its_posts(tmp_path):
    workplace, noise = Workplace(tmp_path), {"like": "corrected"}
    plain = {"kind": "transformer", "train": "pairs", "augment": {"noise": noise}}
    declare(tmp_path, noise, {"mine": MINE | plain})
    wanted = "results/e/corpora/noised", "results/e/work/systems/mine/train"

    def written():
        pieces = (tmp_path / wanted[1] / "pieces.source").read_text().replace(" ", "")
        return (tmp_path / wanted[0] / "noisy.txt").read_text(), pieces

    assert workplace.jobs(*wanted, *RUN)["fit_noise"] == 1
    # These writers make one error, and make it every time.
    assert all(text.count("vilaj") > 0.8 * str(CLEAN).count("village") for text in written())
    assert written()[0].replace("vilaj", "village").splitlines() == CLEAN
    assert not workplace.jobs(*wanted, *RUN)

    save_lines(tmp_path / "posts", (line.replace("village", "vlg") for line in CLEAN))
    workplace.snakemake(*wanted, *RUN)
    assert all("vlg" in text and "vilaj" not in text for text in written())


def test_noise_is_estimated_from_raw_posts_and_a_list_of_misspellings(tmp_path):
    workplace = Workplace(tmp_path)
    declare(tmp_path, {"like": "raw", "misspellings": "misspellings", "strength": 5})
    workplace.snakemake("results/e/corpora/noised", *RUN)
    noisy = lines(tmp_path / "results/e/corpora/noised/noisy.txt")
    assert sum(line[0].islower() and line[-1] != "." for line in noisy) > 270
    assert "gitare" in " ".join(noisy)
    assert lines(tmp_path / "results/e/corpora/noised/clean.txt") == CLEAN


def test_a_learnt_folder_is_read_from_beside_the_file_and_must_suit_the_language(tmp_path):
    def learn(form, language):
        posts = [aligned(line.replace("village", form), line) for line in CLEAN]
        write_noise(learn_noise(posts, language), tmp_path / "model")

    workplace, noised = Workplace(tmp_path), "results/e/corpora/noised"
    learn("vilaj", "fr")
    declare(tmp_path, {"model": "model"})
    workplace.snakemake(noised, *RUN)
    assert "vilaj" in (tmp_path / noised / "noisy.txt").read_text()
    learn("vilaj", "de")
    assert "noise.json: its noise is for 'de'" in workplace.snakemake(noised, *RUN, fails=True)


def test_a_denoiser_fills_a_clean_column_and_is_tested_against_its_input(tmp_path):
    workplace, results = Workplace(tmp_path), tmp_path / "results/e"
    model, training = {"copying": True, "rotary": True}, {"updates": 150, "validate_every": 150}
    declare(
        tmp_path,
        {"like": "corrected"},
        {"mine": MINE | {"model": model, "training": training}},
        {"denoiser": {"kind": "denoiser", "title": "D"}},
        uncorrected=read(noisy="test"),
        filled={
            "fill": {"corpus": "uncorrected", "column": "clean", "system": "mine", "shards": 1}
        },
    )
    wanted = ("corpora/filled", "tables/denoiser.tsv", "significance.tsv")
    workplace.snakemake(*(f"results/e/{name}" for name in wanted), *RUN)
    denoised = lines(results / "translations/mine/test.denoised.txt")
    assert lines(results / "corpora/filled/clean.txt") == denoised
    before, after = (
        sacrebleu.corpus_chrf(text, [CLEAN[:40]]).score for text in (TEXTS["test"], denoised)
    )
    [row] = csv.DictReader(lines(results / "tables/denoiser.tsv"), delimiter="\t")
    assert after > before
    assert float(row["gain"]) == pytest.approx(after - before, abs=0.051)
    assert float(row["p"]) < 0.05
    assert "tables.denoiser:test:source-chrf-denoised" in (results / "significance.tsv").read_text()
