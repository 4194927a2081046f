"""Time and peak memory from an archive to binarised data, for generated corpora of two sizes.

Run it in the checkout, with .venv active: python benchmarks/scale.py
"""

import argparse
import json
import sys
import tempfile
import zipfile
from pathlib import Path

import numpy as np
from timing import measured

WORDS_PER_LINE = 7  # The mean of film subtitles, which are most of the papers' pairs.
DISTINCT_WORDS = 200_000
BLOCK = 100_000
BINARISE = """
import sys
from pathlib import Path
from noisymt.systems.neural.data import binarise, load_dictionary
data, vocabulary, folder = map(Path, sys.argv[1:])
binarise({"train": data}, load_dictionary(vocabulary, []), folder)
"""


def write_archive(path: Path, pairs: int) -> None:
    """Random words with Zipf's frequencies."""
    generator = np.random.default_rng(1)
    frequencies = 1 / np.arange(1, DISTINCT_WORDS + 1)
    frequencies /= frequencies.sum()
    letters = list("eeeaaissnntrrulodcpmévqfbghjàxè")
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name in ("source", "target"):
            spelt = generator.choice(letters, (DISTINCT_WORDS, 12))
            words = np.array(
                ["".join(row[: 2 + int(np.log(rank))]) for rank, row in enumerate(spelt, 1)], object
            )
            with archive.open(name, "w", force_zip64=True) as member:
                for _ in range(pairs // BLOCK):
                    ends = np.cumsum(1 + generator.poisson(WORDS_PER_LINE - 1, BLOCK)).tolist()
                    drawn = generator.choice(words, ends[-1], p=frequencies).tolist()
                    bounds = zip([0, *ends], ends, strict=False)
                    member.write("".join(" ".join(drawn[i:j]) + "\n" for i, j in bounds).encode())


def stages(folder: Path) -> dict[str, list[object]]:
    """The steps that the rules run, with the arguments that they give."""
    corpus, vocabulary, pieces = folder / "corpus", folder / "vocabulary", folder / "pieces"
    read = {"clean": {"source": "zip", "member": "source"}}
    read |= {"target": {"source": "zip", "member": "target"}}

    def step(function: str, **arguments: object) -> list[object]:
        words = [word for name, value in arguments.items() for word in (f"--{name}", value)]
        return ["-m", "noisymt.step", folder / "step.log", function, *words]

    return {
        "read": step(
            "corpora.build:build",
            corpus=json.dumps({"read": read}),
            sources=json.dumps({"zip": {"path": "zip"}}),
            files=folder / "corpus.zip",
            seed=1,
            folder=corpus,
        ),
        "learn": step(
            "subwords.vocabulary:learn",
            corpus=corpus,
            settings=json.dumps({"corpus": "corpus", "size": 16000}),
            seed=1,
            folder=vocabulary,
        ),
        "split": step(
            "subwords.prepare:prepare",
            corpus=corpus,
            sides="{}",
            vocabulary=vocabulary,
            max_pieces=70,
            folder=pieces,
        ),
        "binarise": ["-c", BINARISE, pieces, vocabulary, folder / "binary"],
    }


def show(millions: int, stage: str, *figures: float) -> None:
    print(f"{millions}M", stage, *(f"{figure:.0f}" for figure in figures), sep="\t", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("millions", type=int, nargs="*", default=[1, 10], help="of pairs")
    print("pairs\tstage\tseconds\tcpu_seconds\tpeak_mb")
    for millions in parser.parse_args().millions:
        usages = []
        with tempfile.TemporaryDirectory() as name:
            write_archive(Path(name, "corpus.zip"), millions * 10**6)
            for stage, arguments in stages(Path(name)).items():
                usages.append(measured(sys.executable, *arguments))
                show(millions, stage, *usages[-1])
        seconds, cpu_seconds, peaks = zip(*usages, strict=True)
        show(millions, "all", sum(seconds), sum(cpu_seconds), max(peaks))


if __name__ == "__main__":
    main()
