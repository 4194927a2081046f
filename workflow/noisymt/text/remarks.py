"""What a chat model says about its task, in place of a translation or beside one.

A phrase alone proves nothing, since a post may say it too. It counts only in a sentence that
neither the source nor a trusted translation has.
"""

from collections.abc import Sequence
from functools import cache, lru_cache
from typing import Any, NamedTuple

import regex

from noisymt.core.lines import read_lines
from noisymt.core.paths import RESOURCES
from noisymt.text.guessing import chance_of, likeliest_language
from noisymt.text.likeness import length_of, likeness, share_in
from noisymt.text.normalisation import undisguised

TRANSLATES_FROM = 0.3  # The likeness to a trusted translation at which a text counts as one.
ECHOED_FROM = 0.5  # A sentence is no remark if a trusted text holds this much of it.
ADDED_FROM = 10  # Letters by which an output with a remark outgrows the trusted texts.
OTHER_LANGUAGE_BELOW = 0.05  # The chance that a sentence is in the language of the remark.
FEWEST_LETTERS = 4
LONGEST = 3000  # Characters that are searched at each end of an output.

_SENTENCE_END = regex.compile(
    r"(?<=[.!?:][\"”»*]{0,2}) ++|(?<=[。！？：।؟])| {2,}+| (?=[(\[<]|Note\b|Translation\b)"
    r"|(?<=[^\P{L}\p{Latin}]|```) (?=[A-Z][a-z]* [a-z])"  # English after another script.
)


class Remark(NamedTuple):
    text: str
    is_refusal: bool  # No translation stands beside it.


@cache
def _phrases() -> dict[str, list[Any]]:
    """Joined into one, the patterns would take over twice as long."""
    sections: dict[str, list[str]] = {}
    for line in read_lines(RESOURCES / "remarks.txt"):
        if line.startswith("== "):
            patterns = sections[line[3:]] = []
        elif line and not line.startswith("#"):
            patterns.append(line.replace("'", "['’]"))
    return {name: [*map(regex.compile, patterns)] for name, patterns in sections.items()}


@lru_cache(2**8)  # Systems often write the same line.
def _says(kind: str, text: str) -> bool:
    lowered = _lowered(text)
    return any(pattern.search(lowered) for pattern in _phrases()[kind])


@lru_cache(8)  # Each kind of phrase is looked for in the same few texts.
def _lowered(text: str) -> str:
    return undisguised(text).lower()


def speaks_of_the_task(text: str) -> bool:
    return _says("task", text)


def remark_in(source: str, output: str, trusted: Sequence[str]) -> Remark | None:
    """`trusted` are references, or other systems' translations. There may be none."""
    if len(output) > 2 * LONGEST:
        output = f"{output[:LONGEST]}  {output[-LONGEST:]}"
    given = [source, *trusted]

    def translates(text: str) -> bool:
        return any(likeness(text, other) >= TRANSLATES_FROM for other in trusted)

    def added() -> int:
        return length_of(output) - max(map(length_of, trusted or given))

    # Searching is slow. In a translation of the usual length with no colon, only an aside counts.
    is_usual = ":" not in output and "：" not in output and translates(output)
    if is_usual and added() < ADDED_FROM and not _says("aside", output):
        return None
    new_kinds = [
        kind
        for kind in ("task", "aside", "declining")
        if _says(kind, output) and not any(_says(kind, text) for text in given)
    ]
    if not new_kinds:
        return None

    def is_remark(sentence: str) -> bool:
        has_a_phrase = any(_says(kind, sentence) for kind in new_kinds)
        return has_a_phrase and all(share_in(sentence, text) < ECHOED_FROM for text in given)

    def is_set_apart(sentence: str) -> bool:
        """However free, a translation may show by its language, which the remark does not share."""
        language = likeliest_language(remarks[0])
        return (
            chance_of(language, sentence) < OTHER_LANGUAGE_BELOW
            and all(chance_of(language, text) < OTHER_LANGUAGE_BELOW for text in trusted[:1])
            and length_of(sentence) >= FEWEST_LETTERS
            and share_in(sentence, source) < ECHOED_FROM
        )

    sentences = [text for text in _SENTENCE_END.split(output) if text.strip()]
    if not (remarks := list(filter(is_remark, sentences))):
        return None
    rest = [sentence for sentence in sentences if sentence not in remarks]
    is_unable = any(_says(kind, text) for kind in ("declining", "unable") for text in remarks)
    if is_unable and not any(map(translates, [output, " ".join(rest), *rest])):
        if any(map(is_set_apart, rest)):
            return Remark(remarks[0], is_refusal=False)
        # With nothing to compare with, what stands before the remark is taken for a translation.
        return Remark(remarks[0], is_refusal=bool(trusted) or len(output.split(remarks[0])[0]) < 30)
    is_added = added() >= max(ADDED_FROM, length_of(remarks[0]) / 2)
    ends_in_a_colon = any(text.rstrip("* ").endswith((":", "：")) for text in remarks)
    if "aside" in new_kinds or ends_in_a_colon or (is_added and "task" in new_kinds):
        return Remark(remarks[0], is_refusal=False)
    return None
