"""The shield of a model that reads pieces. Spans pass as unknown tokens."""

from collections.abc import Callable, Iterator
from itertools import chain
from typing import TYPE_CHECKING

import regex

from noisymt.core.lines import regrouped
from noisymt.robust import guards
from noisymt.robust.drafts import Draft, Segment
from noisymt.robust.lexicon import Lexicon
from noisymt.robust.protection import Protected, as_pieces
from noisymt.robust.shield import Shield
from noisymt.subwords import UNKNOWN, Subwords, is_protected, join
from noisymt.subwords.pieces import cut
from noisymt.text.spans import Span
from noisymt.text.words import key

if TYPE_CHECKING:
    from noisymt.systems.pieces.settings import PieceSystem

Decode = Callable[[list[list[str]]], list[Segment]]

_SYMBOL = regex.compile(r"(?V1)[[\p{P}\p{S}\p{No}]--[\p{Terminal_Punctuation}…'’-]]")


def decode_in_parts(decode: Decode, sources: list[list[str]], limit: int) -> list[Draft]:
    parts = [cut(pieces, limit) for pieces in sources]
    return regrouped(decode(list(chain(*parts))), parts)


class PieceShield(Shield[Decode]):
    knows_punctuation = False

    def __init__(self, system: "PieceSystem", subwords: Subwords, lexicon: Lexicon) -> None:
        super().__init__(system.decoding, lexicon)
        self.system, self.subwords = system, subwords
        self.copies_symbols = bool(self.options.spans or self.options.copy_rare)

    def ask(self, model: Decode, texts: list[Protected]) -> list[Draft]:
        # With guards, `parts` has cut at the lower limit already, wherever there was a good place.
        limit = self.system.max_pieces if self.options.guards else self.system.piece_limit()
        return decode_in_parts(model, [as_pieces(text, self.subwords) for text in texts], limit)

    def compared_texts(self, segment: Segment) -> tuple[str, str]:
        """Without spans, and with each unknown as its linked piece."""
        source = ["" if is_protected(piece) else piece for piece in segment.source]
        linked = {at: source[origin] for origin, at in segment.links}
        output = (linked.get(at, "") if p == UNKNOWN else p for at, p in enumerate(segment.output))
        return join(source), join(output)

    def is_protected(self, span: Span) -> bool:
        if span.kind == "numbers":  # Unless it is slang for a word.
            return self.copies_symbols and key(span.text) not in self.lexicon.slang.abbreviations
        return self.options.spans

    def hide_unreadable(self, text: Protected) -> Protected:
        return text.hide(_SYMBOL, self._is_unknown) if self.copies_symbols else text

    def _is_unknown(self, symbol: str) -> bool:
        return UNKNOWN in self.subwords.as_known(self.subwords.split(symbol))

    def parts(self, line: str) -> Iterator[Protected]:
        parts = super().parts(line)
        return chain(*map(self._short_enough, parts)) if self.options.guards else parts

    def _short_enough(self, part: Protected) -> list[Protected]:
        text, _ = self.as_read(part)
        if len(as_pieces(text, self.subwords)) <= self.system.piece_limit():
            return [part]
        halves = guards.halves(part, self.lexicon)
        return list(chain(*map(self._short_enough, halves))) if len(halves) > 1 else halves
