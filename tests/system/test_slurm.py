"""Where jobs run, and what they ask for, through the Slurm profile and stand-ins for Slurm."""

import json
import os
import re
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from snakemake_executor_plugin_slurm.partitions import get_best_partition, read_partition_file

from helpers import Checkout, edit, lines, save, scores_in
from noisymt.core.paths import ROOT

EXPERIMENT = """
languages: {source: French, target: English}
metrics: [%(metric)s]
sources: {fr: {path: fr}, en: {path: en}}
corpora:
  posts: {read: {noisy: {source: fr}, target: {source: en}}}
  french: {read: {clean: {source: fr}}}
  asked: {fill: {corpus: french, column: target, system: served, shards: 1}}
  copied: {fill: {corpus: french, column: target, system: program, shards: 1}}
tests: {posts: {}, french: {}}
systems:
  served: {kind: http, url: "%(url)s", model: toy, prompt: "{text}"}
  program: {kind: command, run: [cat]}
"""
FILLED = ("results/mine/corpora/asked", "results/mine/corpora/copied")
SETTINGS = ("--config", "experiment=mine.yaml")

# It runs a job at once, and notes what the job asked for.
SBATCH = """
import json, os, subprocess, sys
[job] = [word.removeprefix("--wrap=") for word in sys.argv if word.startswith("--wrap=")]
node = os.environ | {"SLURM_JOB_ID": str(os.getpid()), "NODE": "compute"}
failed = subprocess.run(job, shell=True, env=node, stdout=sys.stderr).returncode
with open("submitted", "a") as submitted, open("states", "a") as states:
    print(json.dumps([word for word in sys.argv if "--wrap" not in word]), file=submitted)
    print(os.getpid(), "FAILED" if failed else "COMPLETED", sep="|", file=states)
print(os.getpid())
"""
SHELL_STAND_INS = {
    "srun": 'while [ "${1#-}" != "$1" ]; do shift; done; exec "$@"',
    "sacct": "cat states",
    "squeue": "cat states",
    "sinfo": "echo 'DEFAULT*'",
    "scontrol": "",
    "sacctmgr": "",
    "scancel": "",
    "apptainer": "echo apptainer version 1.4.5",
}
COMET = """
import json, os, sys
given = dict(zip(sys.argv, sys.argv[1:]))
seen = [os.environ.get(name) for name in ("NODE", "CUDA_VISIBLE_DEVICES", "HF_HUB_OFFLINE")]
print(json.dumps([*seen, given.get("--gpus")]), file=open("comet-calls", "a"))
json.dump({"t": [{"COMET": 0.5} for _ in open(given["-t"])]}, open(given["--to_json"], "w"))
"""


@pytest.fixture
def site(tmp_path, server, monkeypatch):
    """A checkout with the experiment, on a machine whose first GPU may be used."""
    programs = {name: f"#!/bin/sh\n{text}\n" for name, text in SHELL_STAND_INS.items()}
    programs["sbatch"] = f"#!{sys.executable}{SBATCH}"
    programs["comet-score"] = f"#!{sys.executable}{COMET}"
    for name, text in programs.items():
        save(tmp_path / "bin" / name, text).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}/bin:{os.environ['PATH']}")
    monkeypatch.setenv("CUDA_VISIBLE_DEVICES", "0")
    for name in ("NOISYMT_COMET", "HF_HUB_OFFLINE"):
        monkeypatch.delenv(name, raising=False)
    save(tmp_path / "fr", "le chat dort\nle chien mange\n")
    save(tmp_path / "en", "the cat sleeps\nthe dog eats\n")
    save(tmp_path / "mine.yaml", EXPERIMENT % {"url": server.url, "metric": "comet"})
    return Checkout.create(tmp_path)


def json_lines(file):
    return list(map(json.loads, lines(file)))


def test_servers_and_downloads_stay_on_the_login_node_and_only_comet_gets_a_gpu(site):
    edit(site.root / "profiles/slurm/config.yaml", "# slurm-partition", "slurm-partition")
    [measurement] = re.findall(
        r"output: (\S+posts\+evaluation\S+)", site.snakemake("-n", *SETTINGS)
    )
    slurm = ("--profile", "profiles/slurm", "--slurm-no-account", "--retries", "0")
    slurm += ("--slurm-init-seconds-before-status-checks", "1")
    slurm += ("--seconds-between-status-checks", "1")
    said = site.snakemake(measurement, *FILLED, *slurm, *SETTINGS)

    submitted = {}
    for words in json_lines(site.root / "submitted"):
        job = re.search(r"rule_(\w+?)_wildcards_(\w+)", " ".join(words))
        submitted[job[1], job[2]] = " ".join(words)
    assert {job for job in submitted if job[0] != "build_corpus"} == {
        ("ask", "program_posts"),
        ("fill_shard", "copied_1"),
        ("run_learnt_metrics", "posts"),
    }, said
    assert lines(site.root / FILLED[0] / "target.txt") == ["LE CHAT DORT", "LE CHIEN MANGE"]

    scoring = submitted.pop(("run_learnt_metrics", "posts"))
    assert all(
        option in scoring for option in ("-p GPU_PARTITION", "--gpus=1", "--mem 12000", "-t 30")
    )
    assert all("-p CPU_PARTITION" in call and "--gpus" not in call for call in submitted.values())
    assert json_lines(site.root / "comet-calls") == [
        [None, "", None, "0"],
        ["compute", "0", "1", None],
    ]


def test_the_partitions_example_serves_any_job_of_any_rule():
    """It goes by what a job asks for, so it names no rule that could be left out."""
    partitions = read_partition_file(ROOT / "profiles/slurm/partitions.yaml")
    for gpus, expected in enumerate(["CPU_PARTITION", *["GPU_PARTITION"] * 8]):
        resources = {"gpu": gpus, "mem_mb": 96_000, "runtime": 1440, "nodes": 1}
        job = SimpleNamespace(name="any", threads=8, resources=resources)
        assert get_best_partition(partitions, job, Mock()) == expected
    assert "slurm_partition" not in (ROOT / "profiles/slurm/config.yaml").read_text()


def test_comet_is_fetched_once_and_sees_no_gpu_on_the_processor(site):
    assert site.jobs("downloads", *SETTINGS) == {"fetch_metric": 1, "downloads": 1}
    jobs = site.jobs("results/mine/scores.tsv", *SETTINGS, "device=cpu")
    assert jobs["run_learnt_metrics"] == 1  # The other test has no references.
    assert json_lines(site.root / "comet-calls") == [[None, "", None, "0"]] * 2
    assert scores_in(site.root / "results/mine")["served", "posts", "comet"] == 50


def test_a_job_is_sized_by_its_metrics_and_its_device(site):
    posts = site.root / "results/mine/corpora/posts"
    for name in ("fr", "en"):
        save(site.root / name, "a line of twenty-five ...\n" * 20_000)
    site.snakemake(posts.relative_to(site.root), *SETTINGS)

    def asked(metrics, device):
        experiment = EXPERIMENT % {"url": "http://127.0.0.1/v1", "metric": metrics}
        save(site.root / "mine.yaml", experiment)
        plan = site.snakemake("-n", *SETTINGS, f"device={device}")
        jobs = re.findall(r"rule (run_\w+):\n(?: .*\n)*? +resources: (.*)", plan)
        assert not any("gpu=" in resources for rule, resources in jobs if rule == "run_analysis")
        [resources] = [resources for rule, resources in jobs if rule == "run_learnt_metrics"]
        return [int(re.search(rf"\b{n}=(\d+)", resources)[1]) for n in ("mem_mb", "runtime", "gpu")]

    # The test's two columns make 1.04 MB.
    assert asked("bertscore", "cpu") == [6000, 134, 0]
    assert asked("bertscore, comet", "cpu") == [16_000, 550, 0]
    assert asked("bertscore, comet", "gpu") == [16_000, 43, 1]


def test_answers_that_a_compute_node_got_are_still_current(site, server):
    """Releases have called servers under the rules `ask` and `fill_shard`."""
    kind = site.root / "workflow/noisymt/systems/http.py"
    asked = ("results/mine/translations/served/posts.txt", FILLED[0], *SETTINGS)
    edit(kind, "runs_locally = True", "runs_locally = False")
    assert site.jobs(*asked).keys() >= {"ask", "fill_shard"}
    edit(kind, "runs_locally = False", "runs_locally = True")
    assert not site.jobs(*asked)
    assert site.jobs("-n", "--forceall", *asked).keys() >= {"ask_locally", "fill_shard_locally"}
