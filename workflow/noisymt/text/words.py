"""A text's words, and the capitals that they usually have."""

import regex
from pydantic import Field

from noisymt.core.settings import Settings
from noisymt.text.scripts import UNSPACED

# An apostrophe belongs to the word before it, so that an elided word has a count of its own.
WORD = regex.compile(rf"(?V1)[[\p{{L}}\p{{M}}\d]--{UNSPACED}]+(?:['’](?=[\p{{L}}\0]))?")


def key(word: str) -> str:
    return word.lower().replace("’", "'")


def cased_like(written: str, word: str) -> str:
    if written.isupper() and len(written.rstrip("'’")) > 1:
        return word.upper()
    return word[:1].upper() + word[1:] if written[0].isupper() else word


class WordCounts(Settings):
    counts: dict[str, int] = Field(default={})  # By `key`.
    capitals: dict[str, str] = Field(default={})  # Forms that have them inside a sentence too.

    def usual(self, word: str) -> str:
        """Spells a word as it is spelt inside a sentence. An unseen word stays as it is."""
        return self.capitals.get(key(word), word.lower()) if key(word) in self.counts else word

    def uncapitalised(self, text: str) -> str:
        """Spells a text's first word as it is spelt inside a sentence."""
        word = WORD.match(text)
        return self.usual(word[0]) + text[word.end() :] if word else text
