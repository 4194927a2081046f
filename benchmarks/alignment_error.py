"""The aligner's error rate (AER) on gold word links. docs/methods.md has the results."""

import argparse
import re
from pathlib import Path

from sacrebleu.tokenizers.tokenizer_13a import Tokenizer13a

from noisymt.alignment.fast_align import Aligner
from noisymt.core.lines import read_in_step
from noisymt.corpora.store import read_pairs

Links = set[tuple[int, int]]


def gold_links(line: str, marks: str) -> Links:
    """Counted from 1, English first, with `-` for a sure link and `p` for a possible one."""
    return {(int(f) - 1, int(e) - 1) for e, f in re.findall(rf"(\d+)[{marks}](\d+)", line)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("pairs", type=Path, help="tokenised lines of `target ||| source`")
    parser.add_argument("gold", type=Path, help="their links")
    parser.add_argument("--corpus", type=Path, help="a built corpus to learn from as well")
    arguments = parser.parse_args()

    rows = list(read_in_step(arguments.pairs, arguments.gold))
    sides = (line.lower().split("|||") for line, _ in rows)
    pairs = [(source.split(), target.split()) for target, source in sides]
    tokenise = Tokenizer13a()
    extra = [
        (tokenise(source.lower().replace("'", " ' ")).split(), tokenise(target.lower()).split())
        for source, target in (read_pairs(arguments.corpus) if arguments.corpus else [])
    ]
    aligner = Aligner.train(pairs + extra)

    found = sure = found_sure = found_possible = 0
    for pair, (_, gold) in zip(pairs, rows, strict=True):
        links = set(aligner.align(*pair))
        found += len(links)
        sure += len(gold_links(gold, "-"))
        found_sure += len(links & gold_links(gold, "-"))
        found_possible += len(links & gold_links(gold, "p-"))
    error = 1 - (found_sure + found_possible) / (found + sure)
    print(
        f"AER {error:.1%}, precision {found_possible / found:.1%}, recall {found_sure / sure:.1%}"
    )


if __name__ == "__main__":
    main()
