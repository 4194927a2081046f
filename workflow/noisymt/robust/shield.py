"""The options against noise, around any model: the loop that translates, checks and retries."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from itertools import chain
from typing import ClassVar, Generic, TypeVar

import regex

from noisymt.core.lines import regrouped
from noisymt.robust import casing, guards
from noisymt.robust.drafts import Draft, Segment, SurfaceForm, with_surface
from noisymt.robust.lexicon import Lexicon
from noisymt.robust.protection import HOLE, Protected, protect
from noisymt.robust.settings import NoiseOptions
from noisymt.robust.spelling import Speller
from noisymt.subwords import tidy
from noisymt.text.normalisation import undisguised, with_plain_quotes
from noisymt.text.repetition import runaway
from noisymt.text.spans import Span
from noisymt.text.words import WORD, key

Model = TypeVar("Model")

_LEADING = regex.compile(rf'(?:{HOLE}[,:]?|[-"(\[ ])*+')
_TRAILING = regex.compile(rf'(?r)(?:[")\]][.!?…,;:]*+|[{HOLE} ])*+$')
_LEADING_SPANS = regex.compile(rf"(?:{HOLE}[,:]?| )*+")
_TRAILING_SPANS = regex.compile(rf"(?r)[{HOLE} ]*+$")
_WORD_OR_SYMBOL = regex.compile(rf"(?V1){WORD.pattern}|[&\p{{Sm}}\p{{So}}]")


class Shield(ABC, Generic[Model]):
    """A subclass says how its kind of model is asked, and how spans pass through it."""

    # Whether the model can be left with curly quotes, brackets and sentences of several clauses.
    knows_punctuation: ClassVar[bool]

    def __init__(self, options: NoiseOptions, lexicon: Lexicon) -> None:
        self.options, self.lexicon = options, lexicon
        self.speller = Speller(lexicon) if options.repair else None

    @abstractmethod
    def ask(self, model: Model, texts: list[Protected]) -> list[Draft]:
        """A draft for each text."""

    @abstractmethod
    def compared_texts(self, segment: Segment) -> tuple[str, str]:
        """Its source and its output, as the guards compare them."""

    def is_protected(self, span: Span) -> bool:
        return self.options.spans and span.kind != "numbers"

    def hide_unreadable(self, text: Protected) -> Protected:
        return text

    def draft(self, model: Model, lines: list[str]) -> list[Draft]:
        retries = guards.RETRIES if self.options.guards else 0
        return self._translate(model, [list(self.parts(line)) for line in lines], retries)

    def _translate(self, model: Model, groups: list[list[Protected]], retries: int) -> list[Draft]:
        """One draft for each group of parts. The halves of a part that fails are a new group."""
        parts = list(chain(*groups))
        read = [self.as_read(part) for part in parts]
        drafts = self.ask(model, [text for text, _ in read])
        halved = {}
        for at, (_, surface) in enumerate(read):
            if self.options.guards and any(map(self._has_failed, drafts[at])):
                drafts[at] = [self._without_runaway(segment) for segment in drafts[at]]
                if retries and len(halves := guards.halves(parts[at], self.lexicon)) > 1:
                    halved[at] = halves
            drafts[at] = with_surface(drafts[at], surface)
        if halved:
            retried = self._translate(model, list(halved.values()), retries - 1)
            for at, draft in zip(halved, retried, strict=True):
                drafts[at] = draft
        return [list(chain(*group)) for group in regrouped(drafts, groups)]

    def _has_failed(self, segment: Segment) -> bool:
        return guards.has_failed(*self.compared_texts(segment), self.lexicon.length_ratio)

    def _without_runaway(self, segment: Segment) -> Segment:
        if not runaway(*self.compared_texts(segment)):
            return segment
        origins = {at: origin for origin, at in segment.links}
        # Unknowns that stand for different pieces are no repeats.
        kept = guards.unrepeated([(p, origins.get(at)) for at, p in enumerate(segment.output)])
        links = [(origin, at) for at, (_, origin) in enumerate(kept) if origin is not None]
        return segment._replace(output=[piece for piece, _ in kept], links=links)

    def parts(self, line: str) -> Iterator[Protected]:
        """The line, or each of its sentences, with its spans hidden and its spelling repaired."""
        sentences = guards.sentences if self.knows_punctuation else guards.clauses
        paragraphs = guards.paragraphs(line) if self.options.sentences else [line]
        for paragraph in paragraphs:
            protected = protect(tidy(undisguised(paragraph)), self.is_protected)
            apostrophe = self.lexicon.apostrophe
            if not self.knows_punctuation:
                protected = protected._replace(text=with_plain_quotes(protected.text, apostrophe))
            elif "’" in paragraph:
                apostrophe = "’"
            parts = sentences(protected) if self.options.reads_sentences else [protected]
            yield from self._repaired(parts, protected, apostrophe)

    def _repaired(
        self, parts: list[Protected], paragraph: Protected, apostrophe: str
    ) -> Iterator[Protected]:
        # Care is judged on the paragraph, as a part that was cut off lacks its capital or its stop.
        _, whole, after = _edges(paragraph)
        is_a_post = HOLE in paragraph.outline()
        judged = whole.text + after.text.strip(f"{HOLE} ")
        care = self.speller and self.speller.care_in(judged, is_a_post, apostrophe)
        for part in parts:
            if self.options.case:
                part = part._replace(text=casing.without_title_case(part.text, self.lexicon))
            if self.speller and care:
                before, core, after = _edges(part)
                repaired = self.speller.repair(core.text, care, apostrophe)
                part = part._replace(text=before.text + repaired + after.text)
            if part.text:
                yield part

    def as_read(self, part: Protected) -> tuple[Protected, SurfaceForm]:
        """The text for the model, and what its output must get back."""
        before, core, after = _edges(part, spans_only=self.knows_punctuation)
        core = self.hide_unreadable(core)
        surface = SurfaceForm(before=before.restored(), after=after.restored())
        case = casing.case_of(core.text)
        if self.options.copy_rare:
            core = core.hide(_WORD_OR_SYMBOL, self._is_rare)
        text = core.text
        if self.options.case and self.options.look == "edited":
            text = casing.as_edited(text, self.lexicon, is_closed=bool(after.text.strip()))
        elif self.options.restores_case:
            quiet, capitals = casing.quietly(text, self.lexicon.source), casing.in_capitals(text)
            text, ending = casing.with_one_stop(quiet, self.lexicon)
            surface = surface._replace(case=case, ending=ending, capitals=capitals)
        if not any(map(str.isalpha, text)):
            return Protected(""), SurfaceForm(before=part.restored())
        return core._replace(text=text).merged(), surface

    def _is_rare(self, written: str) -> bool:
        word = key(written)
        is_rare = self.lexicon.count(word) < self.options.copy_rare
        return is_rare or self.lexicon.is_foreign(word) or any(map(str.isdigit, word))


def _edges(part: Protected, spans_only: bool = False) -> Iterator[Protected]:
    """The spans and brackets that open it, its text, and those that close it."""
    leading, trailing = (_LEADING_SPANS, _TRAILING_SPANS) if spans_only else (_LEADING, _TRAILING)
    outline = part.outline()
    start = leading.match(outline).end()
    return part.cut(start, max(start, trailing.search(outline).start()))
