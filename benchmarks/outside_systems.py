"""`pretrained` against transformers' `generate`, and `http` at 16 requests against 1.

See docs/speed.md.
"""

import argparse
import os
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

import sacrebleu

from noisymt.core.lines import batches, read_lines
from noisymt.core.paths import ROOT

os.environ["OMP_NUM_THREADS"] = "1"
sys.path.append(str(ROOT / "tests"))
from outside import ChatServer, outside

PREFIX, BEAM = "translate English to German: ", 4


def timed(work: Callable[[], Iterable[str]], clock: Callable[[], float]) -> tuple[float, list[str]]:
    start, outputs = clock(), list(work())
    return clock() - start, outputs


def pretrained(model: str, sources: list[str], references: list[str], place: Path) -> None:
    """In CPU seconds. Neither side's loading is timed, nor the one conversion for CTranslate2."""
    from noisymt.systems.neural.pretrained.hub import load_model, load_tokeniser

    def generated() -> Iterable[str]:
        for batch in batches(sources, 16):
            given = tokeniser([PREFIX + line for line in batch], padding=True, return_tensors="pt")
            most = 2 * given["input_ids"].size(1) + 10
            found = peer.generate(**given, num_beams=BEAM, max_new_tokens=most)
            yield from tokeniser.batch_decode(found, skip_special_tokens=True)

    def ours(precision: str) -> Callable[[], Iterable[str]]:
        decoding = {"prefix": PREFIX, "beam": BEAM, "precision": precision}
        keys = {"kind": "pretrained", "model": {"name": model}, "decoding": decoding}
        list((translator := outside(place, keys)).translate(["This loads the model."]))
        return lambda: translator.translate(sources)

    peer, tokeniser = load_model(model, "float32"), load_tokeniser(model)
    sides = {"generate": generated, "float32": ours("float32"), "int8": ours("int8")}
    runs = {name: timed(work, time.process_time) for name, work in sides.items()}
    for name, (seconds, outputs) in runs.items():
        bleu, ratio = sacrebleu.corpus_bleu(outputs, [references]), runs["generate"][0] / seconds
        print(f"{name}\t{seconds:.1f} s\t{ratio:.1f} times as fast\t{bleu.score:.2f} BLEU")


def http(url: str | None, model: str, sources: list[str], place: Path) -> None:
    """With no `url`, a server of our own takes 200 ms for each reply, however many it has."""
    if not url:
        server: Any = ChatServer()
        server.delay, url = 0.2, server.url
    keys: dict[str, object] = {"kind": "http", "url": url, "model": model}
    keys |= {"request": {"max_tokens": 100}, "cut_replies": "blank"}
    seconds = {}
    for at_once in (1, 16):
        translator = outside(place / str(at_once), keys | {"requests_at_once": at_once})
        seconds[at_once], _ = timed(partial(translator.translate, sources), time.monotonic)
        ratio = seconds[1] / seconds[at_once]
        print(f"{at_once} at once\t{seconds[at_once]:.1f} s\t{ratio:.1f} times as fast")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="English text")
    parser.add_argument("reference", type=Path, help="its German translation")
    parser.add_argument("--lines", type=int, default=160)
    parser.add_argument("--model", default="google-t5/t5-small")
    parser.add_argument("--url", help="a chat server that runs `--model`, for `http`")
    parser.add_argument("--only", choices=["pretrained", "http"])
    given = parser.parse_args()
    sources, references = (
        list(islice(read_lines(file), given.lines)) for file in (given.source, given.reference)
    )
    with tempfile.TemporaryDirectory() as place:
        if given.only != "http":
            pretrained(given.model, sources, references, Path(place, "pretrained"))
        if given.only != "pretrained":
            http(given.url, given.model, sources, Path(place))


if __name__ == "__main__":
    main()
