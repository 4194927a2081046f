"""How well a fall from the cleanest lines to the noisiest orders systems' true drops, on RoCS-MT.

FOLDER has noisy/ and clean/, with a file for each system. The signs of noise were chosen on the
first half of the test, so this uses the second.
"""

import argparse
from pathlib import Path
from statistics import fmean

from scipy.stats import spearmanr

import noisymt
from noisymt.core.lines import read_lines
from noisymt.corpora.named import fetch_test
from noisymt.evaluation.results import Results, band_name


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, metavar="FOLDER")
    parser.add_argument("--test", default="rocs-mt-en-de")
    parser.add_argument("--mirror", type=Path)
    arguments = parser.parse_args()
    test = fetch_test(arguments.test, arguments.mirror)
    half = slice(len(test.source) // 2, None)
    noisy, clean = (
        {file.stem: [*read_lines(file)][half] for file in (arguments.folder / side).iterdir()}
        for side in ("noisy", "clean")
    )
    source, reference = test.source[half], test.references[0][half]
    results = noisymt.compare(noisy, source=source, references=[reference], clean_outputs=clean)
    assert isinstance(results, Results)
    bands = results.facts.bands
    first, *_, last = (results.ranking("bleu", test=band_name(results.test, b)) for b in bands)
    drops = {system: row.drop for system, row in results.drops("bleu").items()}
    falls = {system: first[system] - last[system] for system in drops}
    scores = [results.ranking("bleu")[system] for system in drops]
    print("system\ttrue drop\tfall")
    for system, drop in drops.items():
        print(f"{system}\t{drop:.1f}\t{falls[system]:.1f}")
    print(f"mean\t{fmean(drops.values()):.1f}\t{fmean(falls.values()):.1f}")
    for name, values in {"the fall": [*falls.values()], "the noisy score": scores}.items():
        correlation = spearmanr([*drops.values()], values)[0]
        print(f"Spearman's correlation of the drop with {name}: {correlation:.2f}")


if __name__ == "__main__":
    main()
