"""Which job starts first, and what a run says before it."""

import re
import shlex
import sys

import pytest

from helpers import Checkout, save
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.pipeline.estimate import TIMES, read_times
from noisymt.pipeline.freshness.records import all_records

# `short` and `writer` are the shortest trainings, but longer ones wait for each.
EXPERIMENT = """
languages: {source: fr, target: en}
sources: {fr: {path: fr}, en: {path: en}}
corpora:
  pairs: &pairs {read: {clean: {source: fr}, target: {source: en}}}
  test: *pairs
  french: {read: {clean: {source: fr}}}
  filled: {fill: {corpus: french, column: target, system: writer, shards: 1}}
tests: {test: {}}
vocabularies: {pieces: {corpus: pairs, size: 100}}
systems:
  pbsmt: &data {kind: phrase-based, train: pairs, dev: pairs, vocabulary: pieces}
  alone: &neural {<<: *data, kind: transformer, size: laptop, training: {updates: 3000}}
  long: {<<: *neural, training: {updates: 20000}}
  wide: {<<: *neural, model: {embedding: 256, feedforward: 1024}}
  short: {<<: *neural, training: {updates: 200}}
  child: {parent: short, train: pairs, dev: pairs, training: {updates: 4000, rate: 0.001}}
  writer: {<<: *neural, training: {updates: 100}}
  reader: {<<: *neural, train: filled, training: {updates: 30000}}
"""
# It stands in for every job, and only writes the outputs: a name with no ending is a folder.
NO_WORK = """
import pathlib, sys
paths = list(map(pathlib.Path, sys.argv[3:]))
paths += [path.with_name("vocabulary") for path in paths if path.name == "system.json"]
for path in paths:
    if "work/running" in str(path) and not path.exists():
        file = path if path.suffix else path / "file"
        file.parent.mkdir(parents=True, exist_ok=True)
        file.touch()
"""


def checkout_with_experiment(folder):
    save(folder / "fr", "chat\n"), save(folder / "en", "cat\n")
    save(folder / "order.yaml", EXPERIMENT)
    return Checkout.create(folder)


def checkout_without_work(folder):
    checkout = checkout_with_experiment(folder)
    with (folder / "Snakefile").open("a") as snakefile:
        snakefile.write(f"STEP = {shlex.join([sys.executable, '-Sc', NO_WORK])!r}")
    return checkout


def started_on_one_core(folder, device):
    checkout = checkout_without_work(folder)
    settings = ("--config", "experiment=order.yaml", f"device={device}")
    said = checkout.snakemake("results/order/scores.tsv", "--cores", "1", *settings)
    return re.findall(r"^    log: results/order/logs/(\S+)\.log", said, re.M)


@pytest.mark.parametrize(
    ("device", "expected"),
    [
        ("cpu", "writer reader long wide pbsmt short child alone"),
        ("gpu", "pbsmt writer reader long wide short child alone"),
    ],
)
def test_the_longest_chain_of_trainings_starts_first(tmp_path, device, expected):
    jobs = started_on_one_core(tmp_path, device)
    assert [job for job in jobs if job.startswith("train/")] == [
        f"train/{name}" for name in expected.split()
    ]
    # The neural systems on `pairs` share the aligner of `alone`, which `writer` needs to fill.
    assert jobs.index("train/writer") < jobs.index("train_aligner/alone")
    assert jobs.index("train/alone") < jobs.index("train_aligner/reader")
    first_use = min(at for at, job in enumerate(jobs) if job.startswith(("decode/", "measure/")))
    assert not [job for job in jobs[first_use:] if job.startswith("train")]


def test_another_order_makes_nothing_again(tmp_path):
    checkout, results = checkout_with_experiment(tmp_path), tmp_path / "results/order"
    asked = ("results/order/corpora/pairs", "--config", "experiment=order.yaml")
    checkout.snakemake(*asked)
    before = all_records(results)
    plans = [
        checkout.snakemake("-n", "all", *asked, f"device={device}") for device in ("cpu", "gpu")
    ]
    assert sorted(re.findall("priority: .*", plans[0])) != sorted(
        re.findall("priority: .*", plans[1])
    )
    assert not any("wildcards: corpus=pairs\n" in plan for plan in plans)
    checkout.snakemake("--forceall", *asked, "device=gpu")
    assert all_records(results) == before


def test_neural_estimates_are_within_twice_the_measured_times_of_laptop():
    systems = load_experiment(find_experiment("laptop"), None).systems
    times = read_times(TIMES / "laptop.tsv")
    ratios = [
        system.training_seconds() / times[f"train/{name}"]
        for name, system in systems.items()
        if system.uses_gpu and times.get(f"train/{name}", 0) > 100
    ]
    assert len(ratios) > 10
    assert 0.5 < min(ratios) < max(ratios) < 2


def summary_in(said):
    before_the_jobs = said.partition("Job stats:")[0]
    return re.findall(r"^(?:To train|Device|No system).*", before_the_jobs, re.M)


def test_a_run_opens_with_what_is_left_to_train_and_counts_its_jobs_once(tmp_path):
    checkout = checkout_without_work(tmp_path)
    settings = ("--config", "experiment=order.yaml", "device=gpu")
    asked = [f"results/order/systems/{name}/system.json" for name in ("child", "pbsmt")]
    expected = [
        "To train, with seed 1: pbsmt, short and child.",
        "Device: a GPU, and the processor for pbsmt.",
    ]
    planned = checkout.snakemake(*asked, "-n", *settings)
    assert planned.count("Job stats:") == 1
    assert summary_in(planned) == summary_in(checkout.snakemake(*asked, *settings)) == expected

    translation = "results/order/translations/child/test.txt"
    assert summary_in(checkout.snakemake(translation, "-n", *settings)) == [
        "No system needs training."
    ]
    assert summary_in(checkout.snakemake(translation, *settings)) == []

    save(tmp_path / "order.yaml", EXPERIMENT + "seeds: 3")
    assert summary_in(checkout.snakemake("-n", *settings, "device=cpu")) == [
        "To train, with seeds 1, 2 and 3: alone, long, wide, writer and reader.",
        "To train, with seeds 2 and 3: pbsmt, short and child.",
        "Device: the processor.",
    ]
