"""A run's estimate, on a clock that the test moves."""

import pytest

from helpers import save
from noisymt.estimate import Estimate
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.machine import load_machine
from noisymt.paths import ROOT
from noisymt.plan import Plan
from noisymt.validation import read_yaml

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
    monkeypatch.setattr("noisymt.estimate.TIMES", tmp_path)
    save(tmp_path / "demo.tsv", "train/transformer\t60\n")
    machine = load_machine(read_yaml(ROOT / "config.yaml") | {"device": "cpu"} | settings)
    file = find_experiment("demo")
    plan = Plan(machine, tmp_path / file.name if is_copy else file, load_experiment(file, None))
    assert bool(Estimate.of(plan, ["train/transformer"], 2).opening()) == has_one
