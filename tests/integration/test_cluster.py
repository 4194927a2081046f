"""What jobs ask of a scheduler, and how they share a machine's GPUs."""

import os
import re
import subprocess
import sys
from unittest.mock import patch

import pytest

from helpers import Checkout, save
from noisymt.core.paths import ROOT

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
