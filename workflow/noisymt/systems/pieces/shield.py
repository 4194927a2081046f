"""The options against noise, around a model that reads pieces."""

from collections.abc import Callable, Iterator
from itertools import chain

import regex

from noisymt.core.lines import regrouped
from noisymt.robust import casing, guards, protection
from noisymt.robust.lexicon import Lexicon
from noisymt.robust.protection import Protected
from noisymt.robust.reading import Editor, Look, edges
from noisymt.subwords import UNKNOWN, Subwords, is_protected, join
from noisymt.systems.pieces.drafts import Draft, Segment, cut
from noisymt.systems.pieces.settings import PieceSystem
from noisymt.text.repetition import runaway
from noisymt.text.spans import Span

Decode = Callable[[list[list[str]]], list[Segment]]

_SYMBOL = regex.compile(r"(?V1)[[\p{P}\p{S}\p{No}]--[\p{Terminal_Punctuation}…'’-]]")


class Shield:
    def __init__(self, system: PieceSystem, subwords: Subwords, lexicon: Lexicon) -> None:
        self.options, self.subwords, self.lexicon = system.decoding, subwords, lexicon
        self.limit, self.max_pieces = system.piece_limit(), system.max_pieces
        self.copies_symbols = bool(self.options.spans or self.options.copy_rare)
        self.editor = Editor(self.options, lexicon)

    def draft(self, decode: Decode, lines: list[str]) -> list[Draft]:
        parts = [list(self._parts(line)) for line in lines]
        retries = guards.RETRIES if self.options.guards else 0
        return _joined(self._translate(decode, list(chain(*parts)), retries), parts)

    def _parts(self, line: str) -> Iterator[Protected]:
        for part in self.editor.parts(line, self._is_protected, guards.clauses):
            yield from self._short_enough(part)

    def _is_protected(self, span: Span) -> bool:
        if span.kind != "numbers":
            return self.options.spans
        return self.copies_symbols and not self.editor.is_a_word(span)

    def _short_enough(self, part: Protected) -> list[Protected]:
        if not self.options.guards or len(self._as_read(part)[0]) <= self.limit:
            return [part]
        halves = guards.halves(part, self.lexicon)
        return [*chain(*map(self._short_enough, halves))] if halves[1:] else halves

    def _as_read(self, part: Protected) -> tuple[list[str], Look]:
        """The pieces for the model, and what its output must get back."""
        before, core, after = edges(part)
        if self.copies_symbols:
            core = core.hide(_SYMBOL, self._is_unknown)
        core, look = self.editor.edited(core, is_closed=bool(after.text.strip()))
        if not any(map(str.isalpha, core.text)):
            return [], Look(part.restored())
        look = look._replace(before=before.restored(), after=after.restored())
        return protection.as_pieces(core.merged(), self.subwords), look

    def _is_unknown(self, symbol: str) -> bool:
        return UNKNOWN in self.subwords.as_known(self.subwords.split(symbol))

    def _translate(self, decode: Decode, parts: list[Protected], retries: int) -> list[Draft]:
        read = [self._as_read(part) for part in parts]
        limit = self.max_pieces if self.options.guards else self.limit
        sources = [cut(pieces, limit) for pieces, _ in read]
        found = regrouped(decode(list(chain(*sources))), sources)
        failed = [at for at, draft in enumerate(found) if self._has_failed(draft)]
        for at in failed:
            found[at] = [*map(_without_runaway, found[at])]
        drafts = [_with_look(draft, look) for draft, (_, look) in zip(found, read, strict=True)]

        halved = {at: guards.halves(parts[at], self.lexicon) for at in failed if retries}
        if halved := {at: halves for at, halves in halved.items() if halves[1:]}:
            again = self._translate(decode, list(chain(*halved.values())), retries - 1)
            for at, draft in zip(halved, _joined(again, [*halved.values()]), strict=True):
                drafts[at] = draft
        return drafts

    def _has_failed(self, draft: Draft) -> bool:
        ratio = self.lexicon.length_ratio
        return self.options.guards and any(guards.has_failed(*_texts(s), ratio) for s in draft)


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


def _joined(drafts: list[Draft], groups: list[list[Protected]]) -> list[Draft]:
    """One draft for each group, from as many as it has members."""
    return [list(chain(*own)) for own in regrouped(drafts, groups)]
