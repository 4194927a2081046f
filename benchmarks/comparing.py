"""Times `noisymt score` and `noisymt compare` against sacreBLEU's paired test, in one run.

python benchmarks/comparing.py SOURCE REFERENCE NOISY_DIR CLEAN_SOURCE CLEAN_DIR LABELS
"""

import argparse
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from timing import NOISYMT, measured, resized

SACREBLEU = NOISYMT.with_name("sacrebleu")
OUR_ROUNDS = 3  # Ours are short, so one round would be noisy.


def print_row(name: str, arguments: list[object], reference: Path, outputs: list[Path]) -> None:
    ours = median(measured(NOISYMT, *arguments).seconds for _ in range(OUR_ROUNDS))
    peer = measured(SACREBLEU, reference, "-i", *outputs, "-m", "bleu", "chrf", "--paired-ar")
    print(
        f"| {name} | {ours:.2f} s | {peer.seconds:.1f} s | {peer.seconds / ours:.1f} |", flush=True
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    for name in ("source", "reference", "noisy", "clean_source", "clean", "labels"):
        parser.add_argument(name, type=Path)
    given = parser.parse_args()
    noisy, clean = (sorted(folder.iterdir()) for folder in (given.noisy, given.clean))

    print("| Work | noisymt | sacreBLEU | Times as fast |\n|---|--:|--:|--:|")
    with TemporaryDirectory() as folder:
        reference, *outputs = (
            resized(file, 2000, Path(folder, file.name)) for file in (given.reference, *noisy[:3])
        )
        scoring: list[object] = ["score", "--ref", reference, *outputs]
        print_row("`score`, on 2,000 lines and 3 systems", scoring, reference, outputs)

        comparing = [
            *("compare", "--source", given.source, "--ref", given.reference, *noisy),
            *("--clean-source", given.clean_source, "--clean-outputs", given.clean),
            *("--labels", given.labels, "--out", Path(folder, "out")),
        ]
        print_row("All of `compare`, on every file", comparing, given.reference, noisy + clean)


if __name__ == "__main__":
    main()
