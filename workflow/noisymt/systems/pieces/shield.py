"""All that stands between a line and the model, on the way in and on the way out."""

from collections.abc import Callable, Iterator
from itertools import chain

import regex

from noisymt.robust import casing, guards, protection
from noisymt.robust.lexicon import WORD, Lexicon, key
from noisymt.robust.protection import HOLE, Protected
from noisymt.robust.spelling import Speller
from noisymt.subwords import UNKNOWN, Subwords, WholeWords, is_protected, join, tidy
from noisymt.systems.pieces.drafts import Draft, Look, Segment, cut
from noisymt.systems.pieces.settings import PieceSystem
from noisymt.text.looks import undisguised, with_plain_quotes
from noisymt.text.repetition import runaway
from noisymt.text.spans import Span

Decode = Callable[[list[list[str]]], list[Segment]]

_LEADING = regex.compile(rf'(?:{HOLE}[,:]?|[-"(\[ ])*+')
_TRAILING = regex.compile(rf'(?r)(?:[")\]][.!?…,;:]*+|[{HOLE} ])*+$')
_WORD_OR_SYMBOL = regex.compile(rf"(?V1){WORD.pattern}|[&\p{{Sm}}\p{{So}}]")
_SYMBOL = regex.compile(r"(?V1)[[\p{P}\p{S}\p{No}]--[\p{Terminal_Punctuation}…'’-]]")
_AFTER_A_SPAN = regex.compile(rf"(?<={HOLE}) ?+(?=[^{HOLE}])")


class Shield:
    def __init__(
        self, system: PieceSystem, subwords: Subwords | WholeWords, lexicon: Lexicon
    ) -> None:
        self.options, self.subwords, self.lexicon = system.decoding, subwords, lexicon
        self.limit, self.max_pieces = system.piece_limit(), system.max_pieces
        self.reads_unknowns = isinstance(subwords, Subwords)
        self.copies_symbols = bool(self.options.spans or self.options.copy_rare)
        self.speller = Speller(lexicon) if self.options.repair else None

    def draft(self, decode: Decode, lines: list[str]) -> list[Draft]:
        parts = [list(self._parts(line)) for line in lines]
        retries = guards.RETRIES if self.options.guards else 0
        return _regrouped(self._translate(decode, list(chain(*parts)), retries), parts)

    def _parts(self, line: str) -> Iterator[Protected]:
        protected = protection.protect(tidy(undisguised(line)), self._is_protected)
        plain = with_plain_quotes(protected.text, self.lexicon.apostrophe)
        protected = protected._replace(text=plain)
        parts = guards.sentences(protected) if self.options.reads_sentences else [protected]
        if not self.reads_unknowns:  # Such a model never meets a span: each ends a part.
            ends = ([match.end() for match in _AFTER_A_SPAN.finditer(p.text)] for p in parts)
            parts = [new for part, at in zip(parts, ends, strict=True) for new in part.cut(*at)]
        # A part that a colon or a bracket cut off lacks its capital or its stop.
        _, whole, after = _edges(protected)
        is_a_post = HOLE in protected.outline()
        judged = whole.text + after.text.strip(f"{HOLE} ")
        care = self.speller and self.speller.care_in(judged, is_a_post)
        for part in parts:
            if self.options.case:
                part = part._replace(text=casing.without_title_case(part.text, self.lexicon))
            if self.speller and care:
                before, core, after = _edges(part)
                repaired = self.speller.repair(core.text, care)
                part = part._replace(text=before.text + repaired + after.text)
            yield from self._short_enough(part) if part.text else []

    def _is_protected(self, span: Span) -> bool:
        if span.kind != "numbers":
            return self.options.spans
        # A model that reads no unknowns would have its sentence cut at each number.
        is_a_word = key(span.text) in self.lexicon.slang.abbreviations
        return self.copies_symbols and self.reads_unknowns and not is_a_word

    def _short_enough(self, part: Protected) -> list[Protected]:
        if not self.options.guards or len(self._as_read(part)[0]) <= self.limit:
            return [part]
        halves = guards.halves(part, self.lexicon)
        return [*chain(*map(self._short_enough, halves))] if halves[1:] else halves

    def _as_read(self, part: Protected) -> tuple[list[str], Look]:
        """The pieces for the model, and what its output must get back."""
        before, core, after = _edges(part)
        look = Look(before.restored(), after=after.restored())
        if self.options.case:
            look = look._replace(case=casing.case_of(core.text))
        if self.copies_symbols:
            core = core.hide(_SYMBOL, self._is_unknown)
        if self.options.copy_rare:
            core = core.hide(_WORD_OR_SYMBOL, self._is_rare)
        if self.options.case:
            quiet = casing.quietly(core.text, self.lexicon.source)
            text, ending = casing.with_one_stop(quiet, self.lexicon)
            core, look = core._replace(text=text), look._replace(ending=ending)
        if not any(map(str.isalpha, core.text)):
            return [], Look(part.restored())
        return protection.as_pieces(core.merged(), self.subwords), look

    def _is_unknown(self, symbol: str) -> bool:
        return UNKNOWN in self.subwords.as_known(self.subwords.split(symbol))

    def _is_rare(self, written: str) -> bool:
        word = key(written)
        is_rare = self.lexicon.count(word) < self.options.copy_rare
        return is_rare or self.lexicon.is_foreign(word) or any(map(str.isdigit, word))

    def _translate(self, decode: Decode, parts: list[Protected], retries: int) -> list[Draft]:
        read = [self._as_read(part) for part in parts]
        limit = self.max_pieces if self.options.guards else self.limit
        sources = [cut(pieces, limit) for pieces, _ in read]
        found = _regrouped([[segment] for segment in decode(list(chain(*sources)))], sources)
        failed = [at for at, draft in enumerate(found) if self._has_failed(draft)]
        for at in failed:
            found[at] = [*map(_without_runaway, found[at])]
        drafts = [_with_look(draft, look) for draft, (_, look) in zip(found, read, strict=True)]

        halved = {at: guards.halves(parts[at], self.lexicon) for at in failed if retries}
        if halved := {at: halves for at, halves in halved.items() if halves[1:]}:
            again = self._translate(decode, list(chain(*halved.values())), retries - 1)
            for at, draft in zip(halved, _regrouped(again, [*halved.values()]), strict=True):
                drafts[at] = draft
        return drafts

    def _has_failed(self, draft: Draft) -> bool:
        ratio = self.lexicon.length_ratio
        return self.options.guards and any(guards.has_failed(*_texts(s), ratio) for s in draft)


def _edges(part: Protected) -> Iterator[Protected]:
    """The spans and brackets that open it, its text, and those that close it."""
    start = _LEADING.match(outline := part.outline()).end()
    return part.cut(start, max(start, _TRAILING.search(outline).start()))


def _texts(segment: Segment) -> tuple[str, str]:
    """The source and output as text: without spans, and with each unknown as its linked piece."""
    source = ["" if is_protected(piece) else piece for piece in segment.source]
    linked = {at: source[origin] for origin, at in segment.links}
    output = (linked.get(at, "") if p == UNKNOWN else p for at, p in enumerate(segment.output))
    return join(source), join(output)


def _without_runaway(segment: Segment) -> Segment:
    if not runaway(*_texts(segment)):
        return segment
    origins = {at: origin for origin, at in segment.links}
    # Unknowns that stand for different pieces are no repeats.
    kept = guards.unrepeated([(p, origins.get(at)) for at, p in enumerate(segment.output)])
    links = [(origin, at) for at, (_, origin) in enumerate(kept) if origin is not None]
    return segment._replace(output=[piece for piece, _ in kept], links=links)


def _with_look(draft: Draft, look: Look) -> Draft:
    """Where a part was cut, only its first and last segments have its edges."""
    inner = Look(case=look.case if look.case == casing.SHOUTED else "")
    draft = [segment._replace(look=inner) for segment in draft or [Segment([], [], [])]]
    draft[0] = draft[0]._replace(look=Look(look.before, look.case))
    draft[-1] = draft[-1]._replace(look=Look(*(draft[-1].look or inner)[:2], *look[2:]))
    return draft


def _regrouped(
    drafts: list[Draft], groups: list[list[Protected]] | list[list[list[str]]]
) -> list[Draft]:
    """One draft for each group, from as many as it has members."""
    remaining = iter(drafts)
    return [[segment for _ in group for segment in next(remaining)] for group in groups]
