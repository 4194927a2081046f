"""What jobs ask of a scheduler, and how they share a machine's GPUs."""

import os
import re
import subprocess
import sys
from types import SimpleNamespace
from unittest.mock import patch

import pytest
import torch

from helpers import Checkout, save
from noisymt.errors import InputError
from noisymt.paths import ROOT
from noisymt.systems import gpus
from noisymt.systems.neural.device import claimed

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
torch.cuda.init, torch.cuda.device_count = lambda: None, lambda: 3
torch.cuda.get_device_properties = lambda index: types.SimpleNamespace(uuid=f"card-{index}")
from noisymt.systems.neural import device
device.SECONDS_BETWEEN_TRIES, device._tried = 0.05, str
device.logger.info = lambda _: print("waiting", flush=True)
with device.claimed("gpu", int(sys.argv[1])) as devices:
    print(*devices, flush=True)
    input()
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


def test_a_process_that_has_finished_a_search_leaves_its_gpu_to_others(claim):
    idle = claim(3)
    assert idle.stdout.readline() == "cuda:0 cuda:1 cuda:2\n"
    second = claim(1)
    assert second.stdout.readline() == "waiting\n"
    print(file=idle.stdin, flush=True)
    assert second.stdout.readline().startswith("cuda:")
    assert idle.poll() is None


@pytest.fixture
def a_card(tmp_path, monkeypatch):
    """The driver's file for a GPU that this torch cannot use."""
    save(tmp_path / "dev/nvidia0", "")
    monkeypatch.setattr(gpus, "ROOT", tmp_path)
    monkeypatch.setenv("NOISYMT_CACHE", str(tmp_path))
    monkeypatch.delenv("CUDA_VISIBLE_DEVICES", raising=False)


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
        claimed("auto").__enter__()
    with claimed("cpu") as devices:
        assert devices == ["cpu"]
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "")
    with claimed("auto") as devices:
        assert devices == ["cpu"]


def test_a_gpu_that_torch_has_no_kernels_for_is_an_error(a_card, monkeypatch):
    monkeypatch.setattr(torch.cuda, "init", lambda: None)
    monkeypatch.setattr(torch.cuda, "device_count", lambda: 1)
    monkeypatch.setattr(torch.cuda, "get_device_properties", lambda _: SimpleNamespace(uuid="old"))
    monkeypatch.setattr(torch, "ones", failing("no kernel image is available"))
    with pytest.raises(InputError, match="a GPU here: no kernel image"):
        claimed("auto").__enter__()


def test_a_configfile_that_hides_the_profiles_device_is_refused_before_any_job(tmp_path):
    checkout = Checkout.create(tmp_path)
    site = save(tmp_path / "site.yaml", "max_runtime: 100\n")
    for program in ("sbatch", "sacct", "sacctmgr", "scontrol", "sinfo", "squeue", "apptainer"):
        save(tmp_path / "bin" / program, "#!/bin/sh\necho apptainer version 1.4.5\n").chmod(0o755)
    with patch.dict(os.environ, PATH=f"{tmp_path}/bin:{os.environ['PATH']}"):
        said = checkout.snakemake("--profile", "profiles/slurm", "--configfile", site, fails=True)
    assert "config: device: on a cluster, give `gpu`" in said
    assert not checkout.demo.joinpath("corpora").exists()


def test_systems_with_the_same_data_share_an_aligner(tmp_path):
    experiment = """
        languages: {source: fr, target: en}
        sources: {fr: {path: fr}, en: {path: en}}
        corpora: {all: &pairs {read: {clean: {source: fr}, target: {source: en}}}, test: *pairs}
        tests: {test: {}}
        comparison: {train: all}
    """
    save(tmp_path / "fr", "chat\n"), save(tmp_path / "en", "cat\n")
    settings = ("--config", f"experiment={save(tmp_path / 'standard.yaml', experiment)}")
    plan = Checkout.create(tmp_path).snakemake("--dry-run", *settings)
    trained = re.findall(r"rule train_aligner:\n(?: .*\n)*? +wildcards: system=(\S+)", plan)
    assert sorted(trained) == ["pbsmt", "robust-transformer", "seq2seq"]


def test_snakemakes_lint_gives_only_the_advice_that_has_a_reason():
    """Each is in CONTRIBUTING.md."""
    command = [sys.executable, "-m", "snakemake", "--lint"]
    said = subprocess.run(command, cwd=ROOT, capture_output=True, text=True).stderr
    advice = {
        " ".join(line.split()[1:3]) for line in said.splitlines() if line.startswith("    * ")
    }
    assert advice == {"Shell command", "Specify a"}
