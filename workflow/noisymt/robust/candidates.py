"""The known words that a written word may stand for. Input repair and normalisers both ask."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator

from noisymt.text.slang import bare


class KnownWords:
    """`by_ear` is the same for words that sound alike. A near miss is tried with `letters`."""

    def __init__(
        self, words: Iterable[str], by_ear: Callable[[str], str], letters: Iterable[str] = ()
    ) -> None:
        self.by_ear = by_ear
        self._by_bare_form: dict[str, list[str]] = defaultdict(list)
        self._by_sound: dict[str, list[str]] = defaultdict(list)
        for word in words:
            self._by_bare_form[bare(word)].append(word)
            self._by_sound[by_ear(word)].append(word)
        self.letters = set(letters) or set(filter(str.isalpha, "".join(self._by_bare_form)))

    def with_same_letters(self, word: str) -> list[str]:
        """Those that differ from it only by accents, or by repeating a letter."""
        return self._by_bare_form.get(bare(word), [])

    def sounding_like(self, word: str) -> set[str]:
        return {*self._by_sound.get(self.by_ear(word), []), *self.with_same_letters(word)}

    def near_misses(self, word: str) -> Iterator[str]:
        for near in self._by_bare_form.keys() & self._one_edit_from(bare(word)):
            yield from self._by_bare_form[near]

    def _one_edit_from(self, word: str) -> list[str]:
        edited = []
        for at in range(1, len(word) + 1):  # The first letter is seldom wrong.
            head, tail = word[:at], word[at:]
            edited += [head + tail[1:], head + tail[1:2] + tail[:1] + tail[2:]]
            edited += [head + new + rest for rest in (tail, tail[1:]) for new in self.letters]
        return edited
