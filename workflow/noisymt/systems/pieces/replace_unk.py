"""Replacing `<unk>` in finished text, whichever system wrote it."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from pathlib import Path

import regex

from noisymt.alignment.worker import align_in_subprocess
from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import fitted
from noisymt.subwords import UNKNOWN, Pair, Subwords, join
from noisymt.systems.folder import read_manifest
from noisymt.systems.pieces.unknowns import fill

# An unknown, with the rest of its word on either side.
_HOLE = regex.compile(rf"( ?)(?<=(\w*)){UNKNOWN}(?=(\w*))")


class Words:
    """Stands in for the vocabulary of a system that we do not have.

    A character counts as unknown to it if it never wrote that character, and wrote an unknown on
    most of the lines whose source has it. The second test spares the source language's accents.
    """

    def __init__(self, pairs: Sequence[tuple[str, ...]]) -> None:
        written = {character for _, output in pairs for character in output.replace(UNKNOWN, "")}
        votes: Counter[str] = Counter()
        for source, output in pairs:
            votes.update(dict.fromkeys(set(source) - written, 1 if UNKNOWN in output else -1))
        # A short file lacks many ordinary letters by chance, so a letter needs more evidence.
        self.unknown = {
            character
            for character, vote in votes.items()
            if vote >= (5 if character.isalnum() else 1) and not character.isspace()
        }

    def split(self, text: str) -> list[str]:
        """Words, other characters, and runs of unknown characters. An emoji stays whole."""
        tokens: list[str] = []
        previous = ""
        for character in regex.findall(r"\X", text):
            if self._is_unknown(character):
                kind = "unknown"
            else:
                kind = "word" if character[0].isalnum() else ""
            if kind and kind == previous:
                tokens[-1] += character
            elif not character.isspace():
                tokens.append(character)
            previous = kind
        return tokens

    def as_known(self, tokens: list[str]) -> list[str]:
        return [UNKNOWN if self._is_unknown(token) else token for token in tokens]

    def _is_unknown(self, text: str) -> bool:
        return not self.unknown.isdisjoint(text)


def replace_unknowns(
    pairs: Sequence[tuple[str, ...]],
    system: Path | None,
    training: Sequence[tuple[str, ...]],
    counts: Counter[str],
) -> list[str]:
    """The outputs of (source, output) `pairs`, with nothing changed but their unknowns."""
    vocabulary: Subwords | Words = Words(pairs)
    spell: Callable[[str], str] = str
    if system:
        if layout.ALIGNER not in read_manifest(system).system.contents():
            raise InputError(f"{system}: this system has no aligner; leave out --system.")
        vocabulary, spell = Subwords(system / layout.VOCABULARY), lambda piece: join([piece])

    def as_read(pair: tuple[str, ...]) -> Pair:
        first, *rest = map(vocabulary.split, pair[1].split(UNKNOWN))
        output = first + [token for part in rest for token in (UNKNOWN, *part)]
        return vocabulary.as_known(vocabulary.split(pair[0])), output

    flawed = {at: as_read(pair) for at, pair in enumerate(pairs) if UNKNOWN in pair[1]}
    if system and not training:
        links = align_in_subprocess([*flawed.values()], model=system / layout.ALIGNER)
    else:
        examples = [as_read(pair) for pair in (*training, *pairs)]
        links = align_in_subprocess([*flawed.values()], training=examples)

    lines = [output for _, output in pairs]
    for (at, (known, output)), line_links in zip(flawed.items(), links, strict=True):
        fills = fill(vocabulary.split(pairs[at][0]), known, output, line_links, counts)
        lines[at] = _substitute(lines[at], [spell(token) for token in fills.values()])
    return lines


def _substitute(line: str, fills: list[str]) -> str:
    remaining = iter(fills)

    def replace(hole: re.Match[str]) -> str:
        space, before, after = hole.groups()
        text = next(remaining).removeprefix(before).removesuffix(after)
        # A dropped word takes its space with it.
        is_word = not line[hole.end() : hole.end() + 1].strip()
        return f"{space}{text}" if text or not is_word else ""

    return fitted(_HOLE.sub(replace, line).strip(" "))
