"""Kill the demo at random moments, and compare its scores with those of an undisturbed run.

Run it in the checkout: python checks/kill.py FOLDER. It leaves its two runs in that folder.
"""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

KILLS = 10


def start(results: Path) -> subprocess.Popen[bytes]:
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--cores",
        "all",
        "--config",
        f"results={results}",
    ]
    with results.with_suffix(".log").open("a") as log:
        return subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)


def finish(results: Path) -> bytes:
    if start(results).wait():
        sys.exit(f"The run failed; see {results.with_suffix('.log')}.")
    return (results / "demo" / "scores.tsv").read_bytes()


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder")
    parser.add_argument("--seed", type=int, default=1)
    arguments = parser.parse_args()
    arguments.folder.mkdir(parents=True)

    began = time.monotonic()
    expected = finish(arguments.folder / "undisturbed")
    duration = time.monotonic() - began
    print(f"The undisturbed run took {duration:.0f} s.", flush=True)

    # Each kill loses some work, so moments within this duration all come before the end.
    generator = random.Random(arguments.seed)
    moments = sorted(generator.uniform(0, duration) for _ in range(KILLS))
    for earlier, moment in zip([0, *moments], moments, strict=False):
        run = start(arguments.folder / "killed")
        time.sleep(moment - earlier)
        if run.poll() is not None:
            sys.exit(f"The run ended by itself, with exit code {run.returncode}, before its kill.")
        os.killpg(run.pid, signal.SIGKILL)
        run.wait()
        print(f"Killed after {moment:.0f} s of work.", flush=True)

    if finish(arguments.folder / "killed") != expected:
        sys.exit("The scores differ.")
    print(f"After {KILLS} kills, scores.tsv is the same, byte for byte.")


if __name__ == "__main__":
    main()
