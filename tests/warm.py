"""Runs the real Snakefile and its real jobs in forks, which spares the seconds of each start."""

import atexit
import gc
import multiprocessing
import os
import shlex
import signal
import subprocess
import sys
import time
from itertools import count
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import SimpleNamespace
from typing import NamedTuple

from noisymt.core.paths import ROOT

os.environ["OMP_NUM_THREADS"] = "1"  # As Snakemake gives it to a job.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        *(f"snakemake.{name}" for name in ("cli", "workflow", "benchmark", "executors.local")),
        *(f"noisymt.pipeline.{name}" for name in ("reporting", "freshness.sweep")),
        *(f"noisymt.systems.{name}" for name in ("jobs", "pieces.jobs", "thot.train")),
        *("noisymt.corpora.build", "torch", "noisymt.systems.lines.client"),
        *(
            "matplotlib.figure",
            "matplotlib.backends.backend_pdf",
            "snakemake_executor_plugin_slurm",
        ),
    ]
)
RELEASE, STEP = "release-the-orphans", " -m noisymt.step "


class Kill(NamedTuple):
    """At the start of the job with this number. An orphan waits for the file RELEASE."""

    job: int
    leaves_orphan: bool


class Ended(NamedTuple):
    code: int
    output: str
    group: int  # Of its processes.


def snakemake(folder, *arguments, before="", kill=None):
    """`before` is Python to run first, which stands in for another release's code."""
    with NamedTemporaryFile("r") as output:
        given = folder, arguments, before, kill, dict(os.environ), output.name
        process = FORKS.Process(target=_run, args=given)
        process.start()
        # Not `join`, which would wait for an orphan too.
        while process.exitcode is None:
            time.sleep(0.01)
        return Ended(process.exitcode, output.read(), process.pid)


def _run(folder, arguments, before, kill, environment, output):
    import snakemake.cli

    multiprocessing.set_start_method(None, force=True)  # As in a new interpreter.
    gc.freeze()
    os.setsid()
    os.chdir(folder)
    _set_environment(environment)
    with Path(output).open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    exec(before, {})
    numbers = count(1)

    def start(command, **options):
        if STEP not in command or " && " in command:
            return subprocess.Popen(command, **options)
        is_killed = kill and next(numbers) == kill.job
        return _fork_job(command, options["env"], kill if is_killed else None)

    sys.modules["snakemake.shell"].sp = SimpleNamespace(**vars(subprocess) | {"Popen": start})
    try:
        snakemake.cli.main(["--snakefile", str(ROOT / "Snakefile"), "--cores", "2", *arguments])
    finally:
        atexit._run_exitfuncs()  # A fork would skip them.


def _set_environment(variables):
    os.environ.clear()
    os.environ.update(variables)


def _fork_job(command, environment, kill):
    from noisymt import step

    start, _, words = command.partition(STEP)
    assigned = dict(word.split("=", 1) for word in shlex.split(start) if "=" in word)
    if pid := os.fork():
        if kill:
            (os.kill if kill.leaves_orphan else os.killpg)(os.getpid(), signal.SIGKILL)
        return SimpleNamespace(pid=pid, wait=lambda: os.waitpid(pid, 0)[1])
    code = 1
    try:
        os.closerange(3, 1024)
        _set_environment(environment | assigned)
        deadline = time.monotonic() + 300
        while kill and not Path(RELEASE).exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        step.main(*shlex.split(words))
        code = 0
    finally:
        os._exit(code)
