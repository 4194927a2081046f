"""Normalisers in an experiment file, and estimated clean sources in `compare`."""

import json

import pytest
import yaml

import noisymt
from comparing import damaged, save_lines, sentences
from helpers import save
from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.evaluation.regressions import LESS_ROBUST, Check, checked
from noisymt.experiment.declaring import declared
from noisymt.experiment.load import load_experiment

COLUMNS = {name: {"source": "text", "field": at} for at, name in enumerate(["noisy", "clean"], 1)}
TARGET = {"target": {"source": "text", "field": 3}}
TRAINED = {"kind": "phrase-based", "train": "pairs", "dev": "pairs", "vocabulary": "v"}
BASE = {
    "languages": {"source": "English", "target": "German"},
    "sources": {"text": {"path": "text.tsv"}},
    "corpora": {
        "posts": {"read": COLUMNS | TARGET},
        "corrected": {"read": COLUMNS},
        "raw": {"read": {"noisy": COLUMNS["noisy"]} | TARGET},
        "pairs": {"read": {"clean": COLUMNS["clean"]} | TARGET},
        "guessed": {"fill": {"corpus": "raw", "column": "clean", "system": "fix"}},
    },
    "tests": {"posts": {}, "guessed": {}},
    "vocabularies": {"v": {"corpus": "pairs", "size": 60}},
    "systems": {
        "both": {"extends": "mt", "normaliser": "fix"},
        "mt": {"kind": "command", "run": ["cat"]},
        "fix": {"kind": "normaliser", "train": "corrected"},
    },
}


@pytest.fixture
def load(tmp_path):
    save(tmp_path / "text.tsv", "")
    for language in ("en", "de"):
        save(tmp_path / language / "normaliser.json", json.dumps({"language": language}))

    def loaded(**sections):
        merged = {k: BASE.get(k, {}) | v if isinstance(v, dict) else v for k, v in sections.items()}
        return load_experiment(save(tmp_path / "mine.yaml", yaml.safe_dump(BASE | merged)))

    return loaded


def system(**keys):
    return {"systems": {"x": keys}}


def fill(corpus, column):
    return {"corpora": {"x": {"fill": {"corpus": corpus, "column": column, "system": "fix"}}}}


def recovery(test):
    pairs = [{"system": "both", "without": "mt"}]
    return {"tables": {"t": {"kind": "recovery", "title": "T", "tests": [test], "pairs": pairs}}}


@pytest.mark.parametrize(
    ("sections", "message"),
    [
        (system(kind="normaliser"), "give either `train` or `folder`"),
        (system(kind="normaliser", train="raw"), "x.train: 'raw' has no `clean` column"),
        (system(extends="fix", text="raw"), "x.text: 'raw' has no `clean` column"),
        (system(kind="normaliser", folder="en", text="pairs"), "leave out `text`"),
        (system(kind="normaliser", folder="none"), "x.folder: there is no file .*normaliser.json"),
        (system(kind="normaliser", folder="de"), "normalises de, but the source is English"),
        (system(extends="mt", normaliser="fox"), "no normalising system 'fox'.*fix"),
        (system(extends="mt", normaliser="mt"), "x.normaliser: 'mt' translates"),
        (system(extends="fix", normaliser="x"), "it depends on itself"),
        (system(extends="both", direction="reverse"), "x.normaliser: a reverse system"),
        (system(extends="mt", task="normalise", direction="reverse"), "cannot be reversed"),
        (fill("corrected", "target"), "it can write only `clean`"),
        (fill("posts", "clean"), "has a `clean` column already"),
        ({"targets": {"t": {"systems": ["fix"]}}}, "'fix' is a normaliser"),
        ({"tables": {"t": {"kind": "scores", "title": "T", "systems": ["fix"]}}}, "a normaliser"),
        (recovery("guessed"), "'both' has no drop on 'guessed', as its own normaliser wrote"),
    ],
)
def test_a_mistake_is_named_by_its_key(load, sections, message):
    with pytest.raises(InputError, match=message):
        load(**sections)


def test_a_normaliser_is_in_no_ranking_and_lends_its_seeds_to_a_system_with_none(load, tmp_path):
    given = {"kind": "normaliser", "folder": "en"}
    systems = {"pb": TRAINED, "pb-fix": {"extends": "pb", "normaliser": "fix"}, "given": given}
    study = load(seeds=2, systems=systems | {"pb-given": {"extends": "pb", "normaliser": "given"}})
    assert set(study.view(Layout(tmp_path)).usual_systems) == {
        *("both", "mt", "pb", "pb-fix", "pb-given")
    }
    assert study.replicas("mt") == ["mt"]
    assert [*map(study.cascade, study.replicas("both"))] == [
        ["fix", "both"],
        ["fix-seed2", "both-seed2"],
    ]
    assert study.cascade("pb-given-seed2") == ["given", "pb-given-seed2"]
    assert study.borrowers()["pb-fix-seed2"] == "pb-seed2"
    assert [*map(study.origin, ["both", "pb-fix"])] == ["fix", "pb"]
    assert [*map(study.data_is_known, ["pb-fix", "pb-given"])] == [True, False]
    assert study.seen_by("pb-fix") == ["corrected", "pairs"]


def test_the_settings_that_a_page_shows_load_to_the_same_cascades(load, tmp_path):
    changes = {"alone": {"normaliser": None}, "given": {"normaliser": "given"}}
    study = load(
        seeds=2,
        systems={"given": {"kind": "normaliser", "folder": "en"}},
        tables={"t": {"kind": "ablation", "title": "T", "system": "both", "changes": changes}},
    )
    shown = declared(study, tmp_path / "mine.yaml")
    assert shown["systems"]["given"]["folder"] == "en"
    again = load_experiment(save(tmp_path / "again.yaml", json.dumps(shown)))
    assert again.systems == study.systems


def test_only_a_normalisers_clean_column_beside_real_posts_is_an_estimate(load):
    corpora = {
        "joined": {"concat": ["guessed", "posts"]},
        "as-source": {"concat": ["guessed"], "columns": ["clean", "target"]},
        "noised": {"concat": ["guessed"], "noise": 0.1},
    }
    study = load(corpora=corpora)
    names = ["posts", "guessed", "joined", "noised"]
    assert [*map(study.estimators, names)] == [[], ["fix"], ["fix"], []]
    assert [*map(study.is_synthetic, [*names, "as-source"])] == [False, False, False, True, True]


def test_compare_marks_every_drop_and_no_other_figure_as_an_estimate(tmp_path):
    clean, reference = sentences(60)
    outputs = {"steady": damaged(reference, 0.1), "shaky": damaged(reference, 0.8)}
    texts = {
        "source": [line.replace("e", "", 1) for line in clean],
        "references": [reference],
        "clean_source": clean,
        "clean_outputs": {
            name: damaged(reference, 0.05, seed) for seed, name in enumerate(outputs)
        },
    }
    measured = noisymt.compare(outputs, **texts)
    results = noisymt.compare(outputs, **texts, estimated=True, out=tmp_path)
    assert "estimated" not in measured.robustness
    assert results.robustness["estimated"].all()
    assert results.robustness.drop(columns="estimated").equals(measured.robustness)
    assert ["estimate" in text for text in results.findings if "loses least" in text] == [True]
    assert "estimate" not in results.findings[0]
    for ending in ("tsv", "md", "tex"):
        for table in ("drops", "labels", "drop-causes"):
            assert "estimated" in (tmp_path / f"tables/{table}.{ending}").read_text()
        assert "estimate" not in (tmp_path / f"tables/ranking.{ending}").read_text()
    assert "(estimated), shaky is" in checked([results], Check("steady", [LESS_ROBUST])).sentence
    with pytest.raises(InputError, match="no clean outputs, so no drop can be marked"):
        noisymt.compare(outputs, source=texts["source"], estimated=True)


def test_a_suite_marks_the_tests_that_have_clean_outputs(tmp_path):
    for seed, test in enumerate(["one", "two"]):
        source, reference = sentences(40, seed)
        save_lines(tmp_path / test / "source.txt", source)
        save_lines(tmp_path / test / "ref.txt", reference)
        save_lines(tmp_path / test / "noisy/mt.txt", damaged(reference, 0.5))
    with pytest.raises(InputError, match="no test has clean/"):
        noisymt.compare(suite=tmp_path, estimated=True)
    save_lines(tmp_path / "two/clean/mt.txt", damaged(reference, 0.1))
    suite = noisymt.compare(suite=tmp_path, estimated=True)
    headings = {table.name: table.header[1:3] for table in suite.tables}
    assert headings["main-bleu"] == ["one", "two"]
    assert headings["main-bleu-drop"][0] == "two (estimated)"
