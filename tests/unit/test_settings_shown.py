"""An experiment's settings, as its page shows them, load to the same experiment."""

import json
import os

import pytest

from helpers import save
from noisymt.core.paths import shipped
from noisymt.experiment.declaring import declared
from noisymt.experiment.load import load_experiment
from noisymt.report.keys import system_without_keys, without_keys

OVERRIDDEN = """
languages: {source: French, target: English}
seeds: 2
slang: french
comparison: {train: pairs}
sources:
  pairs: {path: train/text.tsv}
  posts: {path: test/text.tsv}
corpora:
  pairs: {read: {clean: {source: pairs, field: 1}, target: {source: pairs, field: 2}}}
  posts: {read: {noisy: {source: posts, field: 1}, target: {source: posts, field: 2}}}
tests: {posts: {}}
systems:
  seq2seq: null
  child: {kind: transformer, parent: robust-transformer, train: standard-train,
          dev: standard-dev, training: {rate: 0.0005, updates: 100000},
          decoding: {spans: false, repair: false}}
  sampler: {kind: command, run: [cat], samples: true}
tables:
  parts:
    kind: ablation
    title: Parts
    system: transformer
    changes: {larger: {size: base}, narrow: {decoding: {beam: 1}}}
"""


def settings_of(experiment):
    """An ablation's changes may be worded otherwise, but give the same systems."""
    worded = {"comparison": True, "tables": {"__all__": {"changes"}}}
    whole = experiment.model_dump(mode="json", exclude=worded)
    for source in whole["sources"].values():
        source["path"] = source["path"] and os.path.realpath(source["path"])
    return whole


def assert_loads_again(file, folder):
    experiment = load_experiment(file)
    again = load_experiment(save(folder / "again.yaml", json.dumps(declared(experiment, file))))
    assert settings_of(again) == settings_of(experiment)
    return again


@pytest.mark.parametrize("name", shipped("experiments"))
def test_a_shipped_experiment_loads_again(name, tmp_path):
    assert_loads_again(shipped("experiments")[name], tmp_path)


def test_what_overrides_a_size_a_parent_or_the_comparison_is_kept(tmp_path):
    for part in ("train", "test"):
        save(tmp_path / part / "text.tsv", "un\tone\n")
    again = assert_loads_again(save(tmp_path / "mine.yaml", OVERRIDDEN), tmp_path)
    assert not again.systems["child"].decoding.spans
    assert "seq2seq" not in again.systems
    assert again.systems["transformer-larger"].model != again.systems["transformer"].model


@pytest.mark.parametrize("name", shipped("experiments"))
def test_a_title_stands_without_the_table_before_it(name):
    tables = load_experiment(shipped("experiments")[name]).tables.values()
    assert [table.title for table in tables if table.title.startswith("The same")] == []


@pytest.mark.parametrize(
    ("given", "shown"),
    [
        (["mt", "--api-key", "abc", "--beam", "5"], ["mt", "--api-key", "HIDDEN", "--beam", "5"]),
        (["mt", "--token=abc"], ["mt", "--token=HIDDEN"]),
        (["env", "MT_API_KEY=abc", "mt"], ["env", "MT_API_KEY=HIDDEN", "mt"]),
        (["-H", "Authorization: Bearer abc"], ["-H", "Authorization: Bearer HIDDEN"]),
        (["sh", "-c", "mt --password 'abc' | cat"], ["sh", "-c", "mt --password 'HIDDEN' | cat"]),
        (["mt", "sk-" + "a" * 30], ["mt", "HIDDEN"]),
        (["mt", "from-the-environment"], ["mt", "HIDDEN"]),
        ({"apiKey": "abc", "max_tokens": 9}, {"apiKey": "HIDDEN", "max_tokens": 9}),
        ("https://me:abc@host/a?id=3&token=abc", "https://HIDDEN@host/a?id=3&token=HIDDEN"),
    ],
)
def test_a_key_is_hidden(given, shown, monkeypatch):
    monkeypatch.setenv("MT_KEY", "from-the-environment")
    assert without_keys(given) == shown


def test_what_is_no_key_stays():
    run = ["mt", "--max-tokens", "50", "--tokeniser=13a", "monkey=1", "key", "word"]
    system = {"run": run, "key_variable": "MT_KEY", "prompt": "Key: {source}"}
    assert system_without_keys(system) == system
