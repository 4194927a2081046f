"""What jobs ask of a scheduler, and how they share a machine's GPUs."""

import re
import subprocess
import sys

import pytest

from helpers import Checkout, save
from noisymt.paths import ROOT

CLUSTER = ("--profile", "profiles/slurm", "--dry-run", "--cores", "64")
NEURAL_RULES = {"train_neural", "decode", "fill_shard", "translate_swapped"}


def test_the_papers_plan_gives_gpus_to_neural_jobs_only_and_keeps_the_network_local(tmp_path):
    checkout = Checkout.create(tmp_path)
    with (tmp_path / "Snakefile").open("a") as snakefile:  # A dry run does not mark local jobs.
        snakefile.write('print("local rules:", *workflow._localrules)')
    settings = ("experiment=papers", "gpus=4", f"moses={tmp_path}")
    plan = checkout.snakemake(*CLUSTER, "--config", *settings)
    local = set(re.search(r"local rules: (.*)", plan)[1].split())
    assert local >= {"download", "install_fairseq"}

    jobs = re.findall(r"^rule (\w+):\n((?: .*\n)+)", plan, re.M)
    assert sum(rule == "tune_moses" for rule, _ in jobs) == 5
    for rule, job in jobs:
        neural = rule in NEURAL_RULES and not re.search("system=(pbsmt|robust,)", job)
        [gpus] = re.findall(r"resources: .*\bgpu=(\d)", job) or ["0"]
        assert int(gpus) == (4 if rule == "train_neural" else neural), job
        assert rule in ("all", *local) or ("mem_mb=" in job and "runtime=" in job), job


def test_one_target_holds_all_that_needs_the_network(tmp_path):
    planned = Checkout.create(tmp_path).jobs("downloads", "-n", "--config", "experiment=papers")
    assert planned == {"download": 12, "install_fairseq": 1, "downloads": 1}


def test_memory_and_time_follow_the_input_up_to_the_clusters_limit(tmp_path):
    checkout = Checkout.create(tmp_path)
    text = save(tmp_path / "text", "")
    experiment = """
        languages: {source: fr, target: en}
        sources: {text: {path: text}}
        corpora: {all: {read: {clean: {source: text}}}}
        tests: {all: {}}
    """
    settings = ("--config", f"experiment={save(tmp_path / 'big.yaml', experiment)}")

    def asked(gigabytes, *more):
        with text.open("wb") as file:
            file.truncate(gigabytes * 10**9)
        plan = checkout.snakemake("results/big/corpora/all", *CLUSTER, *settings, *more)
        return [int(re.search(rf"{name}=(\d+)", plan)[1]) for name in ("mem_mb", "runtime")]

    assert asked(0) == [1000, 10]
    assert asked(4, "max_runtime=100") == [5000, 100]


TWO_JOBS = """
import threading
start_timer = threading.Timer.start
threading.Timer.start = lambda timer: print("a timer starts") or start_timer(timer)
rule mark:
    output: touch("{name}.mark")
"""


@pytest.mark.parametrize("limit", [(), ("--max-jobs-per-timespan", "1/1s")])
def test_the_scheduler_wakes_on_a_timer_only_for_a_users_own_rate_limit(tmp_path, limit):
    checkout = Checkout.create(tmp_path)
    with (tmp_path / "Snakefile").open("a") as snakefile:
        snakefile.write(TWO_JOBS)
    assert ("a timer starts" in checkout.snakemake("a.mark", "b.mark", *limit)) == bool(limit)


CLAIM = """
import sys, types, torch
torch.cuda.is_available, torch.cuda.device_count = lambda: True, lambda: 3
torch.cuda.get_device_properties = lambda index: types.SimpleNamespace(uuid=f"card-{index}")
from noisymt.systems.neural import device
device.SECONDS_BETWEEN_TRIES = 0.05
device.logger.info = lambda _: print("waiting", flush=True)
print(*device.claim_devices("auto", int(sys.argv[1])), flush=True)
input()
"""


@pytest.fixture
def claim(tmp_path, monkeypatch):
    """Starts a process that wants some of three pretended GPUs."""
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path))
    started = []

    def start(count):
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        started.append(subprocess.Popen([sys.executable, "-c", CLAIM, str(count)], **pipes))
        return started[-1]

    yield start
    for process in started:
        with process:
            process.kill()


def test_two_jobs_never_hold_the_same_gpu(claim):
    first = claim(2)
    assert first.stdout.readline() == "cuda:0 cuda:1\n"
    second = claim(2)
    assert second.stdout.readline() == "waiting\n"
    first.kill()
    assert len(set(second.stdout.readline().split())) == 2


def test_snakemakes_lint_gives_only_the_advice_that_has_a_reason():
    """Each is in CONTRIBUTING.md."""
    command = [sys.executable, "-m", "snakemake", "--lint"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    advice = {
        " ".join(line.split()[1:3]) for line in said.splitlines() if line.startswith("    * ")
    }
    assert advice == {"Shell command", "Specify a"}
