"""Times `noisymt score` and `noisymt compare` against sacreBLEU's paired test, in one run.

python benchmarks/comparing.py SOURCE REFERENCE NOISY_DIR CLEAN_SOURCE CLEAN_DIR LABELS

Longer files are made from these by joining halves of different lines, so that few lines repeat.
"""

import argparse
import os
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory, TemporaryFile

from noisymt.core.lines import read_lines, write_lines

NOISYMT, SACREBLEU = (Path(sys.executable).with_name(name) for name in ("noisymt", "sacrebleu"))


def measured(*command: object) -> tuple[float, float]:
    """Its seconds by the clock, and its peak memory in GB."""
    began = time.monotonic()
    words = list(map(str, command))
    with TemporaryFile("w+") as said:
        process = subprocess.Popen(words, stdout=subprocess.DEVNULL, stderr=said)
        _, status, usage = os.wait4(process.pid, 0)
        if status:
            said.seek(0)
            sys.exit(f"{said.read()}This failed: {' '.join(words)}")
    return time.monotonic() - began, usage.ru_maxrss / 1e6


def lengthened(file: Path, size: int, folder: Path) -> Path:
    lines = [line.split() for line in read_lines(file)]

    def line(at: int) -> str:
        first, second = lines[at % len(lines)], lines[(at + at // len(lines)) % len(lines)]
        return " ".join(first[: len(first) // 2] + second[len(second) // 2 :])

    write_lines(copy := folder / str(size) / file.parent.name / file.name, map(line, range(size)))
    return copy


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "reference", "noisy", "clean_source", "clean", "labels"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    noisy, clean = (sorted(folder.iterdir()) for folder in (given.noisy, given.clean))

    def theirs(reference: Path, *outputs: Path) -> float:
        return measured(SACREBLEU, reference, "-i", *outputs, "-m", "bleu", "chrf", "--paired-ar")[
            0
        ]

    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        out = "--out", folder / "out"

        def files(size: int, *paths: Path) -> list[Path]:
            return [lengthened(path, size, folder) for path in paths]

        three = files(2000, given.reference, *noisy[:3])
        ours, peer = measured(NOISYMT, "score", "--ref", *three)[0], theirs(*three)
        print(
            f"score: {ours:.1f} s against {peer:.1f} s, {peer / ours:.1f} times faster",
            flush=True,
        )

        whole = "--source", given.source, "--ref", given.reference, *noisy, "--labels", given.labels
        twins = "--clean-source", given.clean_source, "--clean-outputs", given.clean
        ours = measured(NOISYMT, "compare", *whole, *twins, *out)[0]
        peer = theirs(given.reference, *noisy, *clean)
        print(
            f"compare: {ours:.1f} s against {peer:.1f} s, {peer / ours:.1f} times faster",
            flush=True,
        )

        for size in (2000, 20_000):
            source, clean_source, *scored = files(
                size, given.source, given.clean_source, given.reference, *noisy[:3]
            )
            twins = (
                "--clean-source",
                clean_source,
                "--clean-outputs",
                files(size, *clean[:3])[0].parent,
            )
            scoring = measured(NOISYMT, "score", "--ref", *scored)[0]
            comparing = measured(
                NOISYMT, "compare", "--source", source, "--ref", *scored, *twins, *out
            )[0]
            print(f"{size:,} lines: score {scoring:.1f} s, compare {comparing:.1f} s", flush=True)

        seconds, memory = measured(
            NOISYMT, "score", "--ref", *files(200_000, given.reference, *noisy[:2])
        )
        print(f"score, 200,000 lines: {seconds:.0f} s and {memory:.2f} GB")


if __name__ == "__main__":
    main()
