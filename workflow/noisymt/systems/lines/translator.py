"""Lines through the options against noise, the finished answers, and a backend."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from pkgutil import resolve_name

from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import batches, regrouped
from noisymt.core.paths import cache_folder
from noisymt.robust import guards
from noisymt.robust.lexicon import read_lexicon
from noisymt.robust.protection import unprotected
from noisymt.systems.base import Runtime, Translator
from noisymt.systems.folder import read_manifest
from noisymt.systems.lines.answers import Answers, Backend
from noisymt.systems.lines.settings import LineSystem
from noisymt.systems.lines.shield import LineShield
from noisymt.text.scripts import join_parts


class LineTranslator(Translator):
    def __init__(self, folder: Path, system: LineSystem, runtime: Runtime) -> None:
        manifest, self.folder, self.system = read_manifest(folder), folder, system
        backend = resolve_name(f"noisymt.systems.{system.backend()}")
        self.backend: Backend = backend(folder, manifest, system, runtime)
        self.answers = Answers(self.backend, runtime.access.answers or cache_folder() / "answers")
        self.lexicon, options = read_lexicon(folder / layout.LEXICON), system.decoding
        shield = options, self.lexicon, self._whole, manifest.languages.target
        self.shield = LineShield(*shield) if options.is_shielded else None

    def outputs(self, lines: Iterator[str]) -> Iterator[str]:
        for batch in batches(lines, self.system.batch_size()):
            yield from self.shield.translate(batch) if self.shield else self._whole(batch)

    def _whole(self, texts: list[str]) -> list[str]:
        parts = [list(self._short_enough(text)) for text in texts]
        found = regrouped(self.answers.to(list(chain(*parts))), parts)
        return [own[0] if len(own) == 1 else join_parts(own) for own in found]

    def _short_enough(self, text: str) -> Iterator[str]:
        """A long text is cut at its sentences, a long sentence at a word, and a word anywhere."""
        most = self.system.most_words()
        if not text.strip() or (not (most and text.split()[most:]) and self.backend.fits(text)):
            yield text
            return
        if len(text) == 1:
            raise InputError(f"{self.folder}: its prompt leaves the model no room for a line.")
        if not (parts := guards.sentences(unprotected(text)))[1:]:
            parts = guards.halves(parts[0], self.lexicon)
        if not parts[1:]:
            parts = list(parts[0].cut(text.rfind(" ", 1, -1) + 1 or len(text) // 2))
        for part in parts:
            yield from self._short_enough(part.text.strip())
