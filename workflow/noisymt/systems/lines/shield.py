"""The options against noise, around a system that is only lines in and lines out."""

from itertools import chain

from noisymt.core.lines import regrouped
from noisymt.robust import casing, guards
from noisymt.robust.lexicon import Lexicon
from noisymt.robust.protection import Protected
from noisymt.robust.reading import Editor, Look, spans_at_edges
from noisymt.robust.settings import NoiseOptions
from noisymt.subwords import join
from noisymt.systems.lines.placeholders import Translate, with_numbers_kept, with_spans_kept
from noisymt.text.language_names import code_of
from noisymt.text.repetition import runaway
from noisymt.text.scripts import join_parts
from noisymt.text.spans import Span


class LineShield:
    def __init__(
        self, options: NoiseOptions, lexicon: Lexicon, translate: Translate, target: str
    ) -> None:
        self.options, self.lexicon, self.ask = options, lexicon, translate
        self.editor = Editor(options, lexicon, knows_quotes=True)
        self.target = code_of(target)

    def translate(self, lines: list[str]) -> list[str]:
        parts = [[*self.editor.parts(line, self._is_protected, guards.sentences)] for line in lines]
        found = self._translate(list(chain(*parts)), guards.RETRIES if self.options.guards else 0)
        return [*map(join_parts, regrouped(found, parts))]

    def _is_protected(self, span: Span) -> bool:
        return self.options.spans and span.kind != "numbers"

    def _as_read(self, part: Protected) -> tuple[Protected, Look]:
        before, core, after = spans_at_edges(part)
        core, look = self.editor.edited(core, is_closed=bool(after.spans))
        if not any(map(str.isalpha, core.text)):
            return Protected(""), Look(part.restored())
        return core.merged(), look._replace(before=before.restored(), after=after.restored())

    def _translate(self, parts: list[Protected], retries: int) -> list[str]:
        read = [*map(self._as_read, parts)]
        cores = [core for core, _ in read]
        found = with_spans_kept(cores, self.ask)
        if self.options.spans or self.options.copy_rare:
            found = with_numbers_kept(cores, found, self.ask, self.target)
        outputs, halved = [], {}
        for at, ((core, look), pieces) in enumerate(zip(read, found, strict=True)):
            texts = core.restored(), join(pieces)
            if self.options.guards and guards.has_failed(*texts, self.lexicon.length_ratio):
                pieces = guards.unrepeated(pieces) if runaway(*texts) else pieces
                if retries and (halves := guards.halves(parts[at], self.lexicon))[1:]:
                    halved[at] = halves
            text = casing.as_written(pieces, look.case, look.ending, self.lexicon.target)
            outputs.append(f"{look.before}{text}{look.after}".strip())
        again = self._translate(list(chain(*halved.values())), retries - 1) if halved else []
        for at, halves_found in zip(halved, regrouped(again, halved.values()), strict=True):
            outputs[at] = join_parts(halves_found)
        return outputs
