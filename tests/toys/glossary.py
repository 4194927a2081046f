from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from noisymt.systems.base import Runnable, Runtime, Translator


class WordForWord(Translator):
    def __init__(self, words: dict[str, str]) -> None:
        self.words = words

    def outputs(self, lines: Iterator[str]) -> Iterator[str]:
        return (" ".join(self.words.get(word, word) for word in line.split()) for line in lines)


class Glossary(Runnable):
    kind: Literal["glossary"]
    """Translates word for word."""
    words: dict[str, str]
    """Each source word, with its translation."""

    def engine_name(self) -> str:
        return "a glossary"

    def open(self, folder: Path, runtime: Runtime) -> Translator:
        return WordForWord(self.words)
