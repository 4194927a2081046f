"""A run's estimate, on a clock that the test moves."""

import pytest

import keep_run
from helpers import save
from noisymt.core.layout import Layout
from noisymt.core.machine import load_machine
from noisymt.core.paths import ROOT
from noisymt.core.validation import read_yaml
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.pipeline import estimate
from noisymt.pipeline.estimate import Estimate
from noisymt.pipeline.plan import Plan

TIMES = {"train/a": 3600, "train/b": 2400, "train/c": 1080, "train/not-asked-for": 9000}
JOBS = ["train/a", "train/b", "train/c", *(f"decode/{n}" for n in range(40))]


class Clock:
    now = 0

    def __call__(self):
        return self.now


@pytest.mark.parametrize(
    ("cores", "expected"),
    [(1, "2 h on one core"), (2, "1 h on 2 cores"), (64, "1 h on 64 cores")],
)
def test_the_work_is_shared_among_cores_but_one_job_is_not(cores, expected):
    assert Estimate(TIMES, JOBS, cores).opening() == [f"This run should take about {expected}."]


@pytest.mark.parametrize(("has_worked", "left"), [(True, "3 h 20 min"), (False, "1 h 40 min")])
def test_a_slow_machine_gets_a_longer_estimate_once_a_job_has_shown_it(has_worked, left):
    estimate = Estimate(TIMES, JOBS, 1, clock := Clock())
    estimate.start("train/c")
    clock.now = 2280  # With the 120 s of trust on both sides, that is half the recorded pace.
    said = estimate.finish("train/c", has_worked)
    assert said == [f"15% of the work is done, and about {left} should remain."]


def test_a_training_with_no_recorded_time_leaves_no_estimate():
    estimate = Estimate(TIMES, [*JOBS, "train/new"], 1, clock := Clock())
    estimate.start("train/c")
    clock.now = 1080
    assert estimate.opening() == estimate.finish("train/c", True) == []


def test_a_slow_download_says_nothing_of_the_pace():
    estimate = Estimate(TIMES, ["download/ted", "train/a"], 1, clock := Clock())
    estimate.start("download/ted")
    clock.now = 600
    assert "about 1 h should remain" in estimate.finish("download/ted", True)[0]


def test_a_running_job_counts_for_what_it_has_left_and_lines_are_a_minute_apart():
    estimate = Estimate(
        {"long": 1200, "short": 600}, ["long", "short", "quick"], 2, clock := Clock()
    )
    estimate.start("long")
    estimate.start("short")
    clock.now = 600
    assert "about 10 min should remain" in estimate.finish("short", True)[0]
    estimate.start("quick")
    clock.now = 603
    assert estimate.finish("quick", True) == []


@pytest.mark.parametrize(
    ("settings", "is_copy", "has_one"),
    [
        ({}, False, True),
        ({}, True, False),
        ({"engine": "moses"}, False, False),
        ({"device": "gpu"}, False, False),
    ],
)
def test_only_a_run_like_the_recorded_one_gets_an_estimate(
    settings, is_copy, has_one, tmp_path, monkeypatch
):
    monkeypatch.setattr("noisymt.pipeline.estimate.TIMES", tmp_path)
    save(tmp_path / "demo.tsv", "train/transformer\t60\n")
    machine = load_machine(read_yaml(ROOT / "config.yaml") | {"device": "cpu"} | settings)
    file = find_experiment("demo")
    plan = Plan(machine, tmp_path / file.name if is_copy else file, load_experiment(file, None))
    assert bool(Estimate.of(plan, ["train/transformer"], 2).opening()) == has_one


def test_kept_times_leave_out_waiting_and_records_that_were_cut_short(tmp_path, monkeypatch):
    monkeypatch.setattr(estimate, "TIMES", tmp_path)
    save(tmp_path / "mine.tsv", "train/earlier\t70\ntrain/killed\t80\n")
    save(tmp_path / "mine/benchmarks/train/resumed.json", '{"cpu_seconds": 300}')
    records = {
        "train/alone": "100\t90",
        "train/waiting": "900\t400",
        "train/killed": "",
        "train/resumed": "20\t20",
        "decode/quick": "4\tNA",
        "decode/unmeasured": "50\tNA",
        "download/news": "60\t60",
    }
    for job, row in records.items():
        save(tmp_path / f"mine/logs/{job}.log", "")
        save(tmp_path / f"mine/benchmarks/{job}.tsv", f"s\tcpu_time\n{row}")
    keep_run.keep_times(Layout(tmp_path / "mine"))
    assert estimate.read_times(tmp_path / "mine.tsv") == {
        "decode/unmeasured": 50,
        "train/alone": 100,
        "train/earlier": 70,
        "train/killed": 80,
        "train/resumed": 300,
        "train/waiting": 430,
    }
