"""Times a suite of 30 systems on 10 tests of 2,000 lines, against its tests one by one.

python benchmarks/suite.py SOURCE REFERENCE NOISY_DIR OUT

Each test joins halves of different lines of these files. Each system mixes two real ones' lines.
"""

import argparse
from itertools import combinations, islice
from pathlib import Path

from timing import NOISYMT, Usage, measured, spliced

from noisymt.core.lines import read_lines, write_lines

SYSTEMS, TESTS, LINES = 30, 10, 2000


def compared(out: Path, *arguments: object) -> Usage:
    return measured(NOISYMT, "compare", "--out", out, *arguments)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "reference", "noisy", "out"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    real = [list(read_lines(file)) for file in sorted(given.noisy.iterdir())]
    texts = {"source": list(read_lines(given.source)), "ref": list(read_lines(given.reference))}
    for number, pair in enumerate(islice(combinations(real, 2), SYSTEMS)):
        texts[f"noisy/system-{number}"] = [pair[at % 2][at] for at in range(len(pair[0]))]
    tests = [given.out / f"suite/test-{step}" for step in range(TESTS)]
    for step, test in enumerate(tests):
        for name, lines in texts.items():
            write_lines(test / f"{name}.txt", spliced(lines, LINES, step))

    whole = compared(given.out / "report", "--suite", given.out / "suite")
    print(f"as a suite: {whole.cpu_seconds:.0f} CPU s and {whole.megabytes:.0f} MB", flush=True)
    singles = [
        compared(
            given.out / "one", "--source", t / "source.txt", "--ref", t / "ref.txt", t / "noisy"
        )
        for t in tests
    ]
    seconds, most = sum(run.cpu_seconds for run in singles), max(run.megabytes for run in singles)
    print(f"one by one: {seconds:.0f} CPU s, and {most:.0f} MB for the largest")


if __name__ == "__main__":
    main()
