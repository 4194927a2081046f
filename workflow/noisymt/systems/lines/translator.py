"""Lines through the options against noise, the finished answers, and a backend."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING

from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import batches, regrouped
from noisymt.core.paths import cache_folder
from noisymt.robust import guards
from noisymt.robust.drafts import text_of
from noisymt.robust.lexicon import read_lexicon
from noisymt.robust.protection import unprotected
from noisymt.systems.base import Runtime, Translator
from noisymt.systems.folder import read_manifest
from noisymt.systems.lines.answers import Answers
from noisymt.systems.lines.backend import Backend
from noisymt.systems.lines.shield import LineShield
from noisymt.text.scripts import join_parts

if TYPE_CHECKING:
    from noisymt.systems.lines.settings import LineSystem


class LineTranslator(Translator):
    def __init__(self, folder: Path, system: "LineSystem", runtime: Runtime) -> None:
        manifest, self.folder, self.system = read_manifest(folder), folder, system
        backend = resolve_name(f"noisymt.systems.{system.backend()}")
        self.backend: Backend = backend(folder, manifest, system, runtime)
        kept_in = runtime.access.answers or cache_folder() / "answers"
        self.answers = Answers(folder.name, self.backend, kept_in, system.may_change_unseen)
        self.lexicon = read_lexicon(folder / layout.LEXICON)
        options, target = system.decoding, manifest.languages.target
        self.shield = LineShield(options, self.lexicon, target) if options.is_shielded else None

    def outputs(self, lines: Iterator[str]) -> Iterator[str]:
        self.answers.begin()
        for batch in batches(lines, self.system.batch_size()):
            if self.shield:
                drafts = self.shield.draft(self._whole, batch)
                yield from (text_of(draft, self.lexicon.target) for draft in drafts)
            else:
                yield from self._whole(batch)

    def _whole(self, texts: list[str]) -> list[str]:
        parts = [list(self._short_enough(text)) for text in texts]
        by_text = regrouped(self.answers.to(list(chain(*parts))), parts)
        return [answers[0] if len(answers) == 1 else join_parts(answers) for answers in by_text]

    def _short_enough(self, text: str) -> Iterator[str]:
        """A long text is cut at its sentences, a long sentence at a word, and a word anywhere."""
        most = self.system.most_words()
        has_too_many_words = most and len(text.split()) > most
        if not text.strip() or (not has_too_many_words and self.backend.fits(text)):
            yield text
            return
        if len(text) == 1:
            raise InputError(f"{self.folder}: its prompt leaves the model no room for a line.")
        parts = guards.sentences(unprotected(text))
        if len(parts) == 1:
            parts = guards.halves(parts[0], self.lexicon)
        if len(parts) == 1:
            parts = list(parts[0].cut(text.rfind(" ", 1, -1) + 1 or len(text) // 2))
        for part in parts:
            yield from self._short_enough(part.text.strip())
