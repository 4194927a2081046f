"""How a line becomes the sentences that a model reads, whatever kind of model it is."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from noisymt.robust import casing, protection
from noisymt.robust.lexicon import Lexicon
from noisymt.robust.protection import HOLE, Protected
from noisymt.robust.settings import NoiseOptions
from noisymt.robust.spelling import Speller
from noisymt.subwords import tidy
from noisymt.text.looks import undisguised, with_plain_quotes
from noisymt.text.spans import Span
from noisymt.text.words import WORD, key

_LEADING = regex.compile(rf'(?:{HOLE}[,:]?|[-"(\[ ])*+')
_LEADING_SPANS = regex.compile(rf"(?:{HOLE}[,:]?| )*+")
_TRAILING = regex.compile(rf'(?r)(?:[")\]][.!?…,;:]*+|[{HOLE} ])*+$')
_PARAGRAPH_END = regex.compile(r"(?<=[^ ,])  ++(?=[^\p{Ll}.,!?;:)])")
_WORD_OR_SYMBOL = regex.compile(rf"(?V1){WORD.pattern}|[&\p{{Sm}}\p{{So}}]")


class Look(NamedTuple):
    """What was taken from a sentence before the model read it, to be given to its output."""

    before: str = ""
    case: str = ""
    ending: str | None = None
    after: str = ""


class Editor:
    """A model that others trained `knows_quotes`: it has met curly ones as well as straight."""

    def __init__(self, options: NoiseOptions, lexicon: Lexicon, knows_quotes: bool = False) -> None:
        self.options, self.lexicon, self.knows_quotes = options, lexicon, knows_quotes
        self.speller = Speller(lexicon) if options.repair else None

    def parts(
        self,
        line: str,
        is_protected: Callable[[Span], bool],
        sentences: Callable[[Protected], list[Protected]],
    ) -> Iterator[Protected]:
        """The line, or each of its sentences, with its spans hidden and its spelling repaired."""
        for paragraph in paragraphs(line) if self.options.sentences else [line]:
            protected = protection.protect(tidy(undisguised(paragraph)), is_protected)
            apostrophe = "’" if self.knows_quotes and "’" in paragraph else self.lexicon.apostrophe
            if not self.knows_quotes:
                protected = protected._replace(text=with_plain_quotes(protected.text, apostrophe))
            parts = sentences(protected) if self.options.reads_sentences else [protected]
            yield from self._repaired(parts, protected, apostrophe)

    def _repaired(
        self, parts: list[Protected], paragraph: Protected, apostrophe: str
    ) -> Iterator[Protected]:
        # A part that a colon or a bracket cut off lacks its capital or its stop.
        _, whole, after = edges(paragraph)
        is_a_post = HOLE in paragraph.outline()
        judged = whole.text + after.text.strip(f"{HOLE} ")
        care = self.speller and self.speller.care_in(judged, is_a_post, apostrophe)
        for part in parts:
            if self.options.case:
                part = part._replace(text=casing.without_title_case(part.text, self.lexicon))
            if self.speller and care:
                before, core, after = edges(part)
                repaired = self.speller.repair(core.text, care, apostrophe)
                part = part._replace(text=before.text + repaired + after.text)
            yield from [part] if part.text else []

    def edited(self, core: Protected, is_closed: bool = False) -> tuple[Protected, Look]:
        """Hides its rare words, and gives it the usual capitals and one stop."""
        case = casing.case_of(core.text)
        if self.options.copy_rare:
            core = core.hide(_WORD_OR_SYMBOL, self._is_rare)
        if not self.options.case:
            return core, Look()
        if self.options.look == "edited":
            return core._replace(text=casing.as_edited(core.text, self.lexicon, is_closed)), Look()
        quiet = casing.quietly(core.text, self.lexicon.source)
        text, ending = casing.with_one_stop(quiet, self.lexicon)
        return core._replace(text=text), Look(case=case, ending=ending)

    def is_a_word(self, number: Span) -> bool:
        return key(number.text) in self.lexicon.slang.abbreviations

    def _is_rare(self, written: str) -> bool:
        word = key(written)
        is_rare = self.lexicon.count(word) < self.options.copy_rare
        return is_rare or self.lexicon.is_foreign(word) or any(map(str.isdigit, word))


def paragraphs(line: str) -> list[str]:
    """A post that was put on one line keeps several spaces where its paragraphs ended."""
    protected = protection.protect(line, lambda span: span.kind != "numbers")
    gaps = (gap.end() for gap in _PARAGRAPH_END.finditer(protected.text))
    return [part.restored() for part in protected.cut(*gaps)]


def edges(part: Protected) -> Iterator[Protected]:
    """The spans and brackets that open it, its text, and those that close it."""
    start = _LEADING.match(outline := part.outline()).end()
    return part.cut(start, max(start, _TRAILING.search(outline).start()))


def spans_at_edges(part: Protected) -> Iterator[Protected]:
    """As `edges`, for a model that knows what to do with brackets and quotes."""
    outline = part.outline()
    start = _LEADING_SPANS.match(outline).end()
    return part.cut(start, max(start, len(outline.rstrip(f"{HOLE} "))))
