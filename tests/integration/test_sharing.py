"""How jobs share GPUs. Each job is a real process, and its GPUs are pretended."""

import os
import subprocess
import sys
from threading import Timer
from types import SimpleNamespace

import pytest
import torch

from helpers import save
from noisymt.core.errors import InputError
from noisymt.core.paths import RUN_VARIABLE
from noisymt.systems import gpus
from noisymt.systems.neural import device
from noisymt.systems.neural.device import UNIT, free_bytes, run_on_devices

JOB = """
import sys
from noisymt.systems.neural import shares
shares.SECONDS_BETWEEN_TRIES, shares.SECONDS_BEFORE_TELLING = 0.02, 1
shares.logger.info = lambda _: print("waiting", flush=True)
cards, needed, count = map(int, sys.argv[1:])
gpus = [shares.Gpu(at, f"card-{at}", 10) for at in range(cards)]
with shares.shares_of(gpus, needed, count) as chosen:
    print(*(gpu.position for gpu in chosen), flush=True)
    input()
input()
"""


@pytest.fixture
def start(tmp_path, monkeypatch):
    """Starts a job that needs some of the ten units of each of `count` GPUs."""
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path))
    started = []

    def start(needed, cards=1, count=1):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        command = [sys.executable, "-c", JOB, *map(str, (cards, needed, count))]
        started.append(subprocess.Popen(command, **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def said(job):
    return job.stdout.readline().strip()


def test_as_many_jobs_run_at_once_as_fit_and_a_killed_one_makes_room(start):
    running = [start(3) for _ in range(3)]
    assert [*map(said, running)] == ["0"] * 3
    fourth = start(3)
    assert said(fourth) == "waiting"
    running[1].kill()
    assert said(fourth) == "0"


def test_a_large_job_has_the_gpu_alone_and_small_ones_do_not_pass_it(start):
    small = start(2)
    assert said(small) == "0"
    large = start(6)
    assert said(large) == "waiting"
    later = start(2)
    assert said(later) == "waiting"
    print(file=small.stdin, flush=True)  # It goes on living, without its share.
    assert said(large) == "0"
    assert said(start(1)) == "waiting"
    large.kill()
    assert said(later) == "0"
    assert small.poll() is None


def test_jobs_spread_over_gpus_and_one_that_needs_several_takes_all_or_none(start):
    first = start(2, cards=3)
    assert [said(first), said(start(2, cards=3))] == ["0", "1"]
    wide = start(10, cards=3, count=2)
    assert said(wide) == "waiting"
    first.kill()
    assert said(wide) == "0 2"


@pytest.fixture
def a_card(tmp_path, monkeypatch):
    """The driver's file for a GPU."""
    save(tmp_path / "dev/nvidia0", "")
    monkeypatch.setattr(gpus, "ROOT", tmp_path)
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


@pytest.fixture
def card(a_card, monkeypatch):
    """A GPU of ten units, whose `allocate` fails past the process's limit, as torch's does."""
    card = SimpleNamespace(uuid="card-0", total_memory=10 * UNIT, fraction=1.0, others=0)

    def allocate(units):
        if units > 10 * card.fraction:
            raise torch.OutOfMemoryError("CUDA out of memory.")
        return card.fraction

    card.allocate = allocate
    pretended = {
        "init": lambda: None,
        "device_count": lambda: 1,
        "get_device_properties": lambda _: card,
        "get_per_process_memory_fraction": lambda _: card.fraction,
        "set_per_process_memory_fraction": lambda share, _: setattr(card, "fraction", share),
        "mem_get_info": lambda _: (card.total_memory - card.others, card.total_memory),
        "memory_reserved": lambda _: 0,
        "memory_allocated": lambda _: 0,
    }
    for name, function in pretended.items():
        monkeypatch.setattr(torch.cuda, name, function)
    monkeypatch.setattr(torch, "ones", lambda *_, **__: torch.tensor(1))
    yield card
    device._share.give_back()


def test_a_job_is_held_to_its_share_and_leaves_no_limit_behind(card):
    assert run_on_devices("auto", 2 * UNIT, lambda _: card.allocate(2)) == 0.2
    assert card.fraction == 1
    assert not torch.backends.cuda.cudnn_sdp_enabled()


def test_a_job_that_outgrows_its_share_gets_twice_as_much_and_at_last_the_gpu_alone(card, start):
    other = start(3)
    assert said(other) == "0"
    tries = []

    def work(devices):
        tries.append((card.fraction, "alone" if ending.finished.is_set() else "sharing"))
        return card.allocate(7)

    (ending := Timer(2, lambda: (ending.finished.set(), other.kill()))).start()
    assert run_on_devices("gpu", UNIT, work) == 1
    assert tries == [(0.1, "sharing"), (0.2, "sharing"), (0.4, "sharing"), (1, "alone")]


def test_a_job_that_does_not_fit_alone_is_told_the_remedy_and_other_errors_pass(card):
    with pytest.raises(InputError, match="even alone; lower `batch_tokens`, or"):
        run_on_devices("gpu", UNIT, lambda _: card.allocate(11), remedy="lower `batch_tokens`")
    with pytest.raises(RuntimeError, match="shapes"):
        run_on_devices("gpu", UNIT, failing("wrong shapes"))


@pytest.mark.parametrize("in_a_run", [False, True])
def test_only_a_pipelines_job_keeps_its_share_between_searches(card, start, monkeypatch, in_a_run):
    with monkeypatch.context() as during:
        during.setattr(os, "environ", os.environ | ({RUN_VARIABLE: "run"} if in_a_run else {}))
        for _ in range(2):
            run_on_devices("gpu", 6 * UNIT, lambda _: None)
    assert said(start(1)) == ("waiting" if in_a_run else "0")


def test_a_learnt_metric_has_the_gpu_alone(card, start, monkeypatch):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    assert device.with_every_gpu(lambda: said(start(1))) == "waiting"


def test_free_memory_is_bounded_by_the_share_and_by_other_programs(card):
    def free():
        return run_on_devices("gpu", 3 * UNIT, lambda devices: free_bytes(*devices))

    assert free() == 3 * UNIT
    card.others = 9 * UNIT
    assert free() == UNIT


def test_an_amd_gpu_is_wanted_only_by_a_torch_that_is_built_for_it(a_card, tmp_path, monkeypatch):
    (tmp_path / "dev/nvidia0").rename(tmp_path / "dev/kfd")
    assert not gpus.wants_a_gpu("auto")
    save(tmp_path / "torch-2.13.dist-info/METADATA", "Name: torch\nVersion: 2.13+rocm7.2\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert gpus.wants_a_gpu("auto")


def failing(message):
    def fail(*arguments, **options):
        raise RuntimeError(message)

    return fail


def test_a_gpu_whose_driver_is_too_old_is_an_error_unless_it_is_declined(a_card, monkeypatch):
    monkeypatch.setattr(torch.cuda, "init", failing("The driver is too old.\nMore."))
    with pytest.raises(InputError, match=r"a GPU here: The driver is too old\. Install"):
        run_on_devices("auto", 1, list)
    assert run_on_devices("cpu", 1, list) == ["cpu"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    assert run_on_devices("auto", 1, list) == ["cpu"]


def test_a_gpu_that_torch_has_no_kernels_for_is_an_error(card, monkeypatch):
    monkeypatch.setattr(torch, "ones", failing("no kernel image is available"))
    with pytest.raises(InputError, match="a GPU here: no kernel image"):
        run_on_devices("auto", 1, list)
