"""How fast a command is that gives a line for each line, in CPU time with its start.

python benchmarks/streaming.py clean.en add-noise --model DIR
python benchmarks/streaming.py posts.en normalise DIR
"""

import argparse
import os
import subprocess
import sys
from itertools import cycle, islice
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from noisymt.core.lines import read_lines, write_lines

SIZES = (2000, 200_000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3, help="of which the median is taken")
    parser.add_argument("text", type=Path, help="which is repeated if it is too short")
    parser.add_argument("command", nargs=argparse.REMAINDER)
    arguments = parser.parse_args()
    print("lines\tlines a second\tMB")
    with TemporaryDirectory() as folder:
        text = Path(folder, "text.txt")
        command = [str(Path(sys.executable).with_name("noisymt")), *arguments.command, str(text)]
        for size in SIZES:
            write_lines(text, islice(cycle(read_lines(arguments.text)), size))
            seconds, megabytes = median_low(measured(command) for _ in range(arguments.runs))
            print(f"{size}\t{size / seconds:.0f}\t{megabytes:.0f}", flush=True)


def measured(command: list[str]) -> tuple[float, float]:
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as run:
        _, status, usage = os.wait4(run.pid, 0)
    if status:
        sys.exit(f"{command[1]} failed.")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


if __name__ == "__main__":
    main()
