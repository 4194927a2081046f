"""Runs the real Snakefile and its real jobs in forks, which spares the seconds of each start."""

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
from types import SimpleNamespace
from typing import NamedTuple

from noisymt.core.paths import ROOT

os.environ["OMP_NUM_THREADS"] = "1"  # As Snakemake gives it to a job.
FORKS = multiprocessing.get_context("forkserver")
FORKS.set_forkserver_preload(
    [
        *(
            "snakemake.cli",
            "snakemake.workflow",
            "snakemake.benchmark",
            "snakemake.executors.local",
        ),
        *(
            "noisymt.pipeline.freshness.writing",
            "noisymt.pipeline.freshness.sweep",
            "noisymt.pipeline.reporting",
        ),
        *("noisymt.corpora.build", "noisymt.systems.jobs", "noisymt.systems.thot.train"),
        *("noisymt.systems.pieces.jobs", "matplotlib.figure", "matplotlib.backends.backend_pdf"),
    ]
)
RELEASE = "release-the-orphans"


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
    process = FORKS.Process(target=_run, args=(folder, arguments, before, kill))
    process.start()
    # Not `join`, which would wait for an orphan too.
    while process.exitcode is None:
        time.sleep(0.01)
    return Ended(process.exitcode, (folder / "output.txt").read_text(), process.pid)


def _run(folder, arguments, before, kill):
    import snakemake.cli

    gc.freeze()
    os.setsid()
    os.chdir(folder)
    Path("output.txt").unlink(missing_ok=True)
    with Path("output.txt").open("w") as output:
        os.dup2(output.fileno(), 1)
        os.dup2(output.fileno(), 2)
    exec(before, {})
    numbers = count(1)

    def start(command, **options):
        return _fork_job(command, kill if kill and next(numbers) == kill.job else None)

    sys.modules["snakemake.shell"].sp = SimpleNamespace(**vars(subprocess) | {"Popen": start})
    snakemake.cli.main(["--snakefile", str(ROOT / "Snakefile"), "--cores", "2", *arguments])


def _fork_job(command, kill):
    from noisymt import step

    words = shlex.split(command.partition(" -m noisymt.step ")[2])
    if pid := os.fork():
        if kill:
            (os.kill if kill.leaves_orphan else os.killpg)(os.getpid(), signal.SIGKILL)
        return SimpleNamespace(pid=pid, wait=lambda: os.waitpid(pid, 0)[1])
    code = 1
    try:
        os.closerange(3, 1024)
        deadline = time.monotonic() + 300
        while kill and not Path(RELEASE).exists() and time.monotonic() < deadline:
            time.sleep(0.02)
        step.main(*words)
        code = 0
    finally:
        os._exit(code)
