"""How fast `noisymt add-noise` is, in CPU time with its start. Other options are passed to it."""

import argparse
import os
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from noisymt.core.lines import read_lines, write_lines

SIZES, RUNS = (2000, 200_000), 3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("text", type=Path, help="clean text, which is repeated if it is too short")
    arguments, options = parser.parse_known_args()
    print("lines\tlines a second\tMB")
    with TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        command = [str(Path(sys.executable).with_name("noisymt")), "add-noise", str(text), *options]
        for size in SIZES:
            write_lines(text, islice(cycle(read_lines(arguments.text)), size))
            seconds, megabytes = sorted(measured(command) for _ in range(RUNS))[RUNS // 2]
            print(f"{size}\t{size / seconds:.0f}\t{megabytes:.0f}", flush=True)


def measured(command: list[str]) -> tuple[float, float]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit("add-noise failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    main()
