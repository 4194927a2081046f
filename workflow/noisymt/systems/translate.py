"""The one way to translate, for every kind of system: raw lines in, as many raw lines out."""

import importlib
import json
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from pathlib import Path
from typing import Protocol

from noisymt.alignment.worker import align_in_subprocess
from noisymt.corpora import store
from noisymt.progress import meter
from noisymt.subwords.pieces import UNKNOWN, join
from noisymt.subwords.vocabulary import Subwords
from noisymt.systems import folder as layout
from noisymt.systems import unknowns
from noisymt.systems.drafts import Draft, Segment, cut
from noisymt.text import batches, read_lines, write_json, write_lines


class Decoder(Protocol):
    def decode(self, sources: list[list[str]]) -> list[Segment]: ...


class Translator:
    def __init__(self, folder: Path, device: str = "auto") -> None:
        self.folder = folder
        self.device = device
        self.system = layout.read_manifest(folder).system
        self.subwords = Subwords(folder / layout.VOCABULARY)

    @cached_property
    def _decoder(self) -> Decoder:
        module = importlib.import_module(f"noisymt.systems.{self.system.decoder}")
        decoder: Decoder = module.Decoder(self.folder, self.system, self.device)
        return decoder

    def translate(self, lines: Iterable[str]) -> Iterator[str]:
        return self.finish(self.draft(lines), Counter())

    def draft(self, lines: Iterable[str], total: int | None = None) -> Iterator[Draft]:
        with meter("translating", total=total, unit=" lines") as bar:
            for batch in batches(lines, self.system.lines_at_once):
                parts = [cut(self.subwords.split(line), self.system.max_pieces) for line in batch]
                segments = iter(self._decoder.decode([part for line in parts for part in line]))
                bar.update(len(batch))
                for line in parts:
                    yield [next(segments) for _ in line]

    def finish(self, drafts: Iterable[Draft], counts: Counter[str]) -> Iterator[str]:
        """Replace the unknowns, and add to `counts` how each was replaced."""
        for batch in batches(drafts, self.system.lines_at_once):
            flawed = [segment for draft in batch for segment in draft if UNKNOWN in segment.output]
            links = [segment.links for segment in flawed]
            if self.system.decoding.unknowns == "fast_align":
                pairs = [(self.subwords.mask(s.source), s.output) for s in flawed]
                links = align_in_subprocess(pairs, model=self.folder / layout.ALIGNER)
            next_links = iter(links).__next__
            for draft in batch:
                pieces: list[str] = []
                for source, output, _ in draft:
                    if UNKNOWN in output:
                        masked = self.subwords.mask(source)
                        fills = unknowns.fill(source, masked, output, next_links(), counts)
                        output = [fills.get(at, piece) for at, piece in enumerate(output)]
                    pieces += output
                yield join(pieces)


def decode_test(manifest: Path, test: Path, device: str, drafts: Path) -> None:
    lines = store.source_file(test)
    total = sum(1 for _ in read_lines(lines))
    found = Translator(manifest.parent, device).draft(read_lines(lines), total)
    write_lines(drafts, map(json.dumps, found))


def replace_unknowns(manifest: Path, drafts: Path, before: Path, after: Path, counts: Path) -> None:
    def stored() -> Iterator[Draft]:
        with drafts.open("rb") as file:  # A draft may be longer than a line of text may be.
            yield from ([Segment(*fields) for fields in json.loads(line)] for line in file)

    write_lines(
        before, (join(p for segment in draft for p in segment.output) for draft in stored())
    )
    tally = Counter(dict.fromkeys(unknowns.OUTCOMES, 0))
    write_lines(after, Translator(manifest.parent).finish(stored(), tally))
    write_json(counts, tally)


def copy_source(test: Path, translation: Path) -> None:
    write_lines(translation, read_lines(store.source_file(test)))
