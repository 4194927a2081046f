"""The one way to translate, for every kind of system: raw lines in, as many raw lines out."""

import importlib
from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any

from noisymt.alignment.worker import align_in_subprocess
from noisymt.errors import InputError, suggest
from noisymt.experiment.systems import Pretrained
from noisymt.progress import meter
from noisymt.robust.casing import as_written
from noisymt.robust.lexicon import Lexicon, read_lexicon
from noisymt.robust.protection import put_right, without_doubled_unknowns
from noisymt.robust.shield import Decode, Shield
from noisymt.scripts import join_parts
from noisymt.subwords.drafts import Draft, Segment, cut, denoised
from noisymt.subwords.pieces import UNKNOWN, is_protected, join
from noisymt.subwords.vocabulary import Subwords
from noisymt.subwords.words import WholeWords
from noisymt.systems import folder as layout
from noisymt.systems import unknowns
from noisymt.systems.moses.install import Moses
from noisymt.text import as_lines, batches


class Translator:
    def __init__(
        self,
        folder: Path,
        device: str = "auto",
        tag: str | None = None,
        beam: int | None = None,
        moses: Moses | None = None,
    ) -> None:
        """`tag` and `beam` take the place of the system's own."""
        self.folder = folder
        self.device = device
        self.moses = moses
        self.manifest = layout.read_manifest(folder)
        system = self.manifest.system
        if tag:
            if tag not in (tags := layout.read_tags(folder / layout.MODEL)):
                raise InputError(f"{folder} has no tag '{tag}'; {suggest(tag, tags)}")
            system = system.model_copy(update={"tag": tag})
        if beam:
            decoding = system.decoding.model_copy(update={"beam": beam})
            system = system.model_copy(update={"decoding": decoding})
        self.system = system
        self.subwords: Subwords | WholeWords = (
            WholeWords() if isinstance(system, Pretrained) else Subwords(folder / layout.VOCABULARY)
        )

    @cached_property
    def decoder(self) -> Any:
        """Its `decode` is a `Decode`."""
        layout.check_parts(self.folder, self.manifest, layout.MODEL)
        module = importlib.import_module(f"noisymt.systems.{self.system.decoder}")
        runs_on = self.moses if self.system.decoder == "moses.decoder" else self.device
        return module.Decoder(self.folder, self.system, runs_on)

    @cached_property
    def lexicon(self) -> Lexicon:
        return read_lexicon(self.folder / layout.LEXICON)

    @cached_property
    def shield(self) -> Shield:
        return Shield(self.system, self.subwords, self.lexicon)

    def translate(self, lines: Iterable[str], total: int | None = None) -> Iterator[str]:
        return self.finish(self.draft(as_lines(lines, "the source"), total), Counter())

    def denoise_and_translate(self, lines: Iterable[str]) -> Iterator[tuple[str, str]]:
        if self.system.kind != "multitask":
            raise InputError(f"{self.folder}: only a multitask system denoises its source.")
        for drafts in batches(self.draft(lines), self.system.lines_at_once):
            yield from zip(
                self.finish_denoised(drafts), self.finish(drafts, Counter()), strict=True
            )

    def draft(self, lines: Iterable[str], total: int | None = None) -> Iterator[Draft]:
        decode = self.decoder.decode  # Now, so that a damaged model fails before any input is read.
        lines = iter(lines)
        first = filter(None, (list(islice(lines, size)) for size in self.system.first_batches))
        with meter("translating", total=total, unit=" lines") as bar:
            for batch in chain(first, batches(lines, self.system.lines_at_once)):
                drafts = self.draft_with(decode, batch)
                bar.update(len(batch))
                yield from drafts

    def draft_with(self, decode: Decode, lines: list[str]) -> list[Draft]:
        if self.system.decoding.is_shielded:
            return self.shield.draft(decode, lines)
        parts = [cut(self.subwords.split(line), self.system.piece_limit) for line in lines]
        segments = iter(decode([part for line in parts for part in line]))
        return [[next(segments) for _ in line] for line in parts]

    def finish(self, drafts: Iterable[Draft], counts: Counter[str]) -> Iterator[str]:
        """Replace the unknowns, and add to `counts` how each was replaced."""
        if self.system.decoding.unknowns == "fast_align":
            linked = map(self._linked_by_aligner, batches(drafts, self.system.lines_at_once))
            drafts = chain.from_iterable(linked)
        return (self._fill(draft, counts) for draft in drafts)

    def finish_denoised(self, drafts: Iterable[Draft]) -> Iterator[str]:
        """Always linked by attention, as the aligner knows only pairs in two languages."""
        return (self._fill(denoised(draft), Counter()) for draft in drafts)

    def _linked_by_aligner(self, drafts: list[Draft]) -> list[Draft]:
        flawed = [segment for draft in drafts for segment in draft if UNKNOWN in segment.output]
        pairs = [(self.subwords.mask(s.source), s.output) for s in flawed]
        links = iter(align_in_subprocess(pairs, model=self.folder / layout.ALIGNER))
        return [
            [s._replace(links=next(links)) if UNKNOWN in s.output else s for s in draft]
            for draft in drafts
        ]

    def _fill(self, draft: Draft, counts: Counter[str]) -> str:
        return self.as_text([s._replace(output=self._filled(s, counts)) for s in draft])

    def _filled(self, segment: Segment, counts: Counter[str]) -> list[str]:
        source, output, links, *_ = segment
        masked, protects = self.subwords.mask(source), any(map(is_protected, source))
        if protects:  # Its unknowns are then placeholders, which must not take a word.
            output = without_doubled_unknowns(output, masked.count(UNKNOWN))
            links = [(i, j) for i, j in links if masked[i] == output[j] == UNKNOWN]
        fills = unknowns.fill(source, masked, output, links, counts)
        output = [fills.get(at, piece) for at, piece in enumerate(output)]
        return put_right(source, output) if protects else output

    def as_text(self, draft: Draft) -> str:
        return join_parts(map(self._text_of, draft))

    def _text_of(self, segment: Segment) -> str:
        if not segment.look:
            return join(segment.output)
        before, case, ending, after = segment.look
        text = as_written(segment.output, case, ending, self.lexicon.target)
        return f"{before}{text}{after}".strip()
