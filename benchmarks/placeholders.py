"""Which placeholder best survives a model that never trained on one. See docs/running.md."""

import argparse
import random
from itertools import islice
from pathlib import Path

import regex

import noisymt
from noisymt.core.lines import read_lines
from noisymt.robust.protection import Protected
from noisymt.systems.lines.placeholders import through_placeholders

FORMS = [
    "X{}",
    "XY{}",
    "ZQ{}",
    "PH{}",
    "@user{}",
    "#{}",
    "[{}]",
    "<x{}>",
    "{{{}}}",
    "__{}__",
    "70{}",
]
LONG_WORD = regex.compile(r"(?<= )\p{L}{4,}\b(?!['’])")


def with_holes(line: str, generator: random.Random) -> Protected:
    """One or two of its words stand for spans."""
    places = [word.span() for word in LONG_WORD.finditer(line)]
    chosen = generator.sample(places, min(len(places), generator.choice([1, 2])))
    return Protected(line).hide_at(sorted(chosen))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("system", type=Path, help="a system's folder, with no option against noise")
    parser.add_argument("text", type=Path, help="clean text in the language that it reads")
    parser.add_argument("--lines", type=int, default=100)
    parser.add_argument("--forms", nargs="+", default=FORMS, help="each has {} for a number")
    given, generator = parser.parse_args(), random.Random(1)
    translator = noisymt.load(given.system, allow_calls=True)
    holed = (with_holes(line, generator) for line in read_lines(given.text))
    texts = list(islice((text for text in holed if text.spans), given.lines))
    print("form\t% of lines that keep each placeholder once")
    for form in given.forms:
        found = through_placeholders(texts, lambda lines: [*translator.translate(lines)], form)
        print(f"{form}\t{100 * sum(own is not None for own in found) / len(texts):.0f}", flush=True)


if __name__ == "__main__":
    main()
