"""How fast a command is that gives a line for each line, in CPU time with its start.

python benchmarks/streaming.py clean.en add-noise --model DIR
python benchmarks/streaming.py posts.en normalise DIR
"""

import argparse
from itertools import cycle, islice
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory

from timing import NOISYMT, measured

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
        for size in SIZES:
            write_lines(text, islice(cycle(read_lines(arguments.text)), size))
            runs = (measured(NOISYMT, *arguments.command, text) for _ in range(arguments.runs))
            seconds, megabytes = median_low((run.cpu_seconds, run.megabytes) for run in runs)
            print(f"{size}\t{size / seconds:.0f}\t{megabytes:.0f}", flush=True)


if __name__ == "__main__":
    main()
