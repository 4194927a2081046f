"""Each line's kinds of noise: as given, or as a rule sees them between the two sources."""

from collections import defaultdict
from collections.abc import Iterator
from difflib import SequenceMatcher

import regex

from noisymt.core.errors import InputError
from noisymt.evaluation.test_set import TestSet
from noisymt.text.normalisation import undisguised
from noisymt.text.scripts import UNSPACED
from noisymt.text.slang import bare, without_accents

MOST_LABELS = 200
MOST_WORDS = 500  # Aligning is quadratic, so only this many of a line are compared.

_WORD = regex.compile(rf"(?V1){UNSPACED}(?<!\p{{P}})|[[\p{{L}}\p{{M}}\d]--{UNSPACED}]+")
_MARK = regex.compile(r"\p{P}")
_STRETCHED = regex.compile(r"(\p{L})\1\1")


def labelled_lines(test_set: TestSet) -> dict[str, list[int]]:
    """The lines of each label, the commonest first."""
    if test_set.labels is not None:
        labels = [
            {name.strip(' \t"') for name in regex.split("[,;\t]", line)} - {""}
            for line in test_set.labels
        ]
    else:
        pairs = zip(test_set.source, test_set.clean_source or [], strict=False)
        labels = [set(kinds_between(noisy, clean)) for noisy, clean in pairs]
    lines = defaultdict(list)
    spellings: dict[str, str] = {}  # Labels that differ only in case are one.
    for at, names in enumerate(labels):
        for label in {spellings.setdefault(name.casefold(), name) for name in sorted(names)}:
            # Both a label and a subset are named TEST/NAME in the results.
            lines[f"{label} (label)" if label in test_set.subsets else label].append(at)
    if len(lines) > MOST_LABELS:
        raise InputError(
            f"The labels of {test_set.name} are of {len(lines):,} kinds, over the limit of "
            f"{MOST_LABELS}; give each line its kinds of noise, between commas."
        )
    return dict(sorted(lines.items(), key=lambda item: (-len(item[1]), item[0])))


def kinds_between(noisy: str, clean: str) -> Iterator[str]:
    noisy, clean = undisguised(noisy), undisguised(clean)
    if _MARK.findall(noisy) != _MARK.findall(clean):
        yield "punctuation"
    written, meant = (_WORD.findall(text)[:MOST_WORDS] for text in (noisy, clean))
    one, other = ([bare(word.casefold()) for word in words] for words in (written, meant))
    for change, start, end, first, last in SequenceMatcher(None, one, other, False).get_opcodes():
        if change == "equal":
            for word, right in zip(written[start:end], meant[first:last], strict=True):
                if word != right:
                    yield from _kinds_in_a_word(word, right)
        elif "".join(written[start:end]) != "".join(meant[first:last]) or not _MARK.search(clean):
            yield "spelling"


def _kinds_in_a_word(word: str, right: str) -> Iterator[str]:
    """The two have the same letters, apart from case, accents and repeats."""
    plain, plain_right = (without_accents(form.casefold()) for form in (word, right))
    if plain != plain_right:
        yield (
            "stretching"
            if _STRETCHED.search(plain) and len(plain) > len(plain_right)
            else "spelling"
        )
    once, once_right = (regex.sub(r"(?i)(.)\1+", r"\1", form) for form in (word, right))
    if without_accents(once) != without_accents(once_right) or word.isupper() != right.isupper():
        yield "case"
    if once.casefold() != once_right.casefold():
        yield "accents"
