"""Times a suite of 30 systems on 10 tests of 2,000 lines, against its tests one by one.

python benchmarks/suite.py SOURCE REFERENCE NOISY_DIR OUT

Each test joins halves of different lines of these files. Each system mixes two real ones' lines.
"""

import argparse
from itertools import combinations, islice
from pathlib import Path

from comparing import NOISYMT, measured
from noisymt.core.lines import read_lines, write_lines

SYSTEMS, TESTS, LINES = 30, 10, 2000


def spliced(lines: list[str], step: int) -> list[str]:
    words = [line.split() for line in lines]
    pairs = ((words[at % len(words)], words[(at + step) % len(words)]) for at in range(LINES))
    return [" ".join(one[: len(one) // 2] + two[len(two) // 2 :]) for one, two in pairs]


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
            write_lines(test / f"{name}.txt", spliced(lines, step))

    command = NOISYMT, "compare", "--out"
    seconds, memory = measured(*command, given.out / "report", "--suite", given.out / "suite")
    print(f"as a suite: {seconds:.0f} s and {memory:.2f} GB", flush=True)
    times, memories = zip(
        *(
            measured(
                *command,
                given.out / "one",
                "--source",
                test / "source.txt",
                "--ref",
                test / "ref.txt",
                test / "noisy",
            )
            for test in tests
        ),
        strict=True,
    )
    print(f"one by one: {sum(times):.0f} s, and {max(memories):.2f} GB for the largest")


if __name__ == "__main__":
    main()
