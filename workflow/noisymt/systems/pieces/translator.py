"""Lines to pieces, pieces through a decoder, and its drafts back to lines."""

from collections import Counter
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from noisymt.alignment.worker import align_in_subprocess
from noisymt.core import layout
from noisymt.core.lines import batches, fitted
from noisymt.core.progress import progress
from noisymt.robust.drafts import Draft, Segment, denoised, text_of
from noisymt.robust.lexicon import read_lexicon
from noisymt.robust.protection import restore_spans, without_doubled_unknowns
from noisymt.subwords import UNKNOWN, Subwords, is_protected
from noisymt.systems.base import Translator
from noisymt.systems.pieces import unknowns
from noisymt.systems.pieces.shield import Decode, PieceShield, decode_in_parts

if TYPE_CHECKING:
    from noisymt.systems.pieces.settings import PieceSystem


class PieceTranslator(Translator):
    def __init__(self, folder: Path, system: "PieceSystem", decoder: Any) -> None:
        self.folder, self.system, self.decoder = folder, system, decoder
        self.subwords = Subwords(folder / layout.VOCABULARY)
        self.lexicon = read_lexicon(folder / layout.LEXICON)

    @cached_property
    def shield(self) -> PieceShield:
        return PieceShield(self.system, self.subwords, self.lexicon)

    def outputs(self, lines: Iterator[str]) -> Iterator[str]:
        return self.finish(self.draft(lines), Counter())

    def denoise_and_translate(self, lines: Iterable[str]) -> Iterator[tuple[str, str]] | None:
        def pairs(drafts: list[Draft]) -> Iterator[tuple[str, str]]:
            return zip(self.finish_denoised(drafts), self.finish(drafts, Counter()), strict=True)

        drafts = batches(progress(self.draft(lines), "translating"), self.system.lines_at_once())
        denoises = layout.DENOISED in self.system.side_texts
        return chain.from_iterable(map(pairs, drafts)) if denoises else None

    def draft(self, lines: Iterable[str]) -> Iterator[Draft]:
        lines = iter(lines)
        first = filter(None, (list(islice(lines, size)) for size in self.system.first_batches))
        for batch in chain(first, batches(lines, self.system.lines_at_once())):
            yield from self.draft_with(self.decoder.decode, batch)

    def draft_with(self, decode: Decode, lines: list[str]) -> list[Draft]:
        if self.system.decoding.is_shielded:
            return self.shield.draft(decode, lines)
        sources = [self.subwords.split(line) for line in lines]
        return decode_in_parts(decode, sources, self.system.piece_limit())

    def finish(self, drafts: Iterable[Draft], counts: Counter[str]) -> Iterator[str]:
        """Replace the unknowns, and add to `counts` how each was replaced."""
        if self.system.decoding.unknowns == "fast_align":
            linked = map(self._linked_by_aligner, batches(drafts, self.system.lines_at_once()))
            drafts = chain.from_iterable(linked)
        return (self.as_text(self._fill(draft, counts)) for draft in drafts)

    def finish_denoised(self, drafts: Iterable[Draft]) -> Iterator[str]:
        """Fills a denoised source's unknowns by attention, as the aligner is for two languages."""
        filled = (self._fill(denoised(draft), Counter()) for draft in drafts)
        return (fitted(text_of(draft, self.lexicon.source)) for draft in filled)

    def _linked_by_aligner(self, drafts: list[Draft]) -> list[Draft]:
        flawed = [segment for draft in drafts for segment in draft if UNKNOWN in segment.output]
        pairs = [(self.subwords.as_known(s.source), s.output) for s in flawed]
        links = iter(align_in_subprocess(pairs, model=self.folder / layout.ALIGNER))
        return [
            [s._replace(links=next(links)) if UNKNOWN in s.output else s for s in draft]
            for draft in drafts
        ]

    def _fill(self, draft: Draft, counts: Counter[str]) -> Draft:
        return [s._replace(output=self._filled(s, counts)) for s in draft]

    def _filled(self, segment: Segment, counts: Counter[str]) -> list[str]:
        source, output, links, *_ = segment
        known, protects = self.subwords.as_known(source), any(map(is_protected, source))
        if protects:  # Its unknowns are then placeholders, which must not take a word.
            output = without_doubled_unknowns(output, known.count(UNKNOWN))
            links = [(i, j) for i, j in links if known[i] == output[j] == UNKNOWN]
        fills = unknowns.fill(source, known, output, links, counts)
        output = [fills.get(at, piece) for at, piece in enumerate(output)]
        return restore_spans(source, output) if protects else output

    def as_text(self, draft: Draft) -> str:
        return fitted(text_of(draft, self.lexicon.target))
