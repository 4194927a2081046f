"""Failures by name: what went wrong on each line of each output."""

import statistics
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from langcodes import Language

from noisymt.core.progress import progress
from noisymt.evaluation.identifying import language_of, script_of_letter, usual_scripts
from noisymt.evaluation.test_set import TestSet
from noisymt.metrics.statistics import Statistics, composed
from noisymt.text.likeness import likeness, share_in, words_of
from noisymt.text.remarks import Remark, remark_in, speaks_of_the_task
from noisymt.text.repetition import runaway
from noisymt.text.spans import ONLY_COPIED, SPAN_KINDS, spans
from noisymt.text.survival import outcomes

NO_ANSWER = ("blank", "refusal")
LINE_FLAGS = (
    *NO_ANSWER,
    "commentary",
    "off-topic",
    "wrong-language",
    "untranslated",
    "shortened",
    "runaway",
)
FLAGS = (*LINE_FLAGS, "changed-number", *(f"lost-{kind}" for kind in SPAN_KINDS))

SHORTENED_BELOW = 0.4  # Of the reference's length: the first paper's "60% shorter".
UNTRANSLATED_FROM = 0.8
UNRELATED_BELOW = 0.2  # In likeness to the source and to the trusted translations.
AGREEING_FROM = 0.25
# A shorter source, or output, may share nothing with a reference and still be right.
FEWEST_WORDS, FEWEST_WRITTEN = 5, 4
PADDED_FROM = 2.0  # Times the length of every other translation, and some characters more.
PADDING = 40
LONGEST_DETAIL = 120

Flag = tuple[str, str]  # Its name and its detail.


class Flagged(NamedTuple):
    run: str
    line: int  # From 1.
    flag: str
    detail: str


def flags(test_set: TestSet, counted: Mapping[str, Mapping[str, Statistics]]) -> Iterator[Flagged]:
    """`counted` has each run's `length-ratio`, if there are references."""
    trusted = test_set.references or [test_set.outputs[run] for run in test_set.ranked_runs]
    scripts = usual_scripts(line for text in trusted for line in text[:2000])
    for at in progress(range(len(test_set.source)), "finding failures", len(test_set.source)):
        for run in test_set.outputs:
            for flag, detail in _Output(test_set, at, run, counted[run], scripts).flags():
                cut = detail if len(detail) <= LONGEST_DETAIL else f"{detail[:LONGEST_DETAIL]}…"
                yield Flagged(run, at + 1, flag, " ".join(cut.split()))


def copied_share(source: str, text: str) -> float:
    """The share of the text's words that the source has."""
    given, words = set(words_of(source)), words_of(text)
    return sum(word in given for word in words) / max(len(words), 1)


def is_unanswered(source: str, output: str, *references: str) -> bool:
    remark = remark_in(source, output, references)
    return bool(remark and remark.is_refusal) if output.strip() else bool(source.strip())


class _Output:
    def __init__(
        self,
        test_set: TestSet,
        at: int,
        run: str,
        counted: Mapping[str, Statistics],
        scripts: set[str],
    ) -> None:
        self.test_set, self.at, self.run = test_set, at, run
        self.counted, self.scripts = counted, scripts
        self.source, self.output = test_set.source[at], test_set.outputs[run][at]
        self.references = [text[at] for text in test_set.references if text[at].strip()]

    def flags(self) -> Iterator[Flag]:
        """A line with no answer has no other failure."""
        if not self.output.strip():
            if self.source.strip():
                yield "blank", ""
            return
        remark = remark_in(self.source, self.output, self.trusted)
        if remark and remark.is_refusal:
            if not self._is_the_usual_translation():
                yield "refusal", remark.text
                return
            remark = None
        if runs_away := runaway(composed(self.source), composed(self.output)):
            yield "runaway", ""
        elif remark := remark or self._padding():
            yield "commentary", remark.text
        if amiss := self._untranslated() or self._wrong_language():
            yield amiss
        elif not (remark or runs_away) and (off_topic := self._off_topic()):
            yield off_topic
        if self._is_shortened():
            yield "shortened", ""
        language = self.test_set.language
        for span, fate in outcomes(self.source, self.output, *self.references, language=language):
            if fate != "kept":
                yield "changed-number" if fate == "changed" else f"lost-{span.kind}", span.text

    @cached_property
    def others(self) -> list[str]:
        lines = (text[self.at] for text in self.test_set.other_outputs[self.run])
        return list(filter(str.strip, lines))

    @cached_property
    def trusted(self) -> list[str]:
        """With no reference, the other systems' translations, unless they make remarks too."""
        return self.references or [
            text for text in self.others if not remark_in(self.source, text, ())
        ]

    @cached_property
    def agreement(self) -> float:
        return max((likeness(self.output, text) for text in self.trusted), default=0)

    def _is_the_usual_translation(self) -> bool:
        """Most other systems say the same, and it does not speak of translating."""
        alike = sum(likeness(self.output, text) >= 0.6 for text in self.others)
        return 2 * alike > len(self.others) > 1 and not speaks_of_the_task(self.output)

    def _is_shortened(self) -> bool:
        """With no reference, it is measured in words against the usual length of the line."""
        if self.test_set.references:
            length, wanted = self.counted["length-ratio"].rows[self.at].tolist()
            return bool(length < SHORTENED_BELOW * wanted)
        lengths = [len(words_of(text)) for text in (self.source, *self.trusted)]
        return len(words_of(self.output)) < SHORTENED_BELOW * statistics.median_low(lengths)

    def _untranslated(self) -> Flag | None:
        if copied_share(self.source, self.output) < UNTRANSLATED_FROM:
            return None
        if self.test_set.references:
            is_copy = copied_share(self.source, "".join(self.references[:1])) < 0.5
        elif shares := [copied_share(self.source, text) for text in self.trusted]:
            is_copy = statistics.median_low(shares) < 0.5
        else:
            is_copy = len(words_of(self.output)) >= FEWEST_WORDS
        return ("untranslated", "") if is_copy else None

    def _wrong_language(self) -> Flag | None:
        if not self.output.isascii() and len(foreign := self._in_a_foreign_script()) > 1:
            return "wrong-language", foreign
        if self.agreement < 0.5 and (wanted := self.test_set.language):
            code = language_of(self.output)
            is_other = code not in ("", wanted) and code not in map(language_of, self.references)
            if is_other and copied_share(" ".join(self.trusted), self.output) < 0.4:
                return "wrong-language", Language.get(code).display_name()
        return None

    def _in_a_foreign_script(self) -> str:
        given = set("".join([self.source, *self.references]))
        new = {c for c in set(self.output) - given if unicodedata.category(c) in ("Lo", "Ll", "Lu")}
        foreign = {*map(script_of_letter, new)} - {"LATIN", *self.scripts}
        foreign -= {*map(script_of_letter, given)} if foreign else set()
        return "".join(c for c in self.output if c in new and script_of_letter(c) in foreign)

    def _off_topic(self) -> Flag | None:
        """The other translations must mostly agree, or the line may only be hard."""
        is_brief = len(words_of(self.source)) < FEWEST_WORDS
        limit = UNRELATED_BELOW / 2 if is_brief else UNRELATED_BELOW
        if not self.trusted or self.agreement >= limit or self._has_a_tie(limit, is_brief):
            return None
        alike = sum(likeness(self.output, text) >= UNRELATED_BELOW for text in self.others)
        first, *rest = [*self.references[:1], *self.others]
        if not rest:
            is_far = self.agreement < UNRELATED_BELOW / 4 and not is_brief
            return ("off-topic", self.output) if is_far else None
        is_agreed = statistics.median_high(likeness(first, text) for text in rest) >= AGREEING_FROM
        return ("off-topic", self.output) if is_agreed and 5 * alike <= len(self.others) else None

    def _has_a_tie(self, limit: float, is_brief: bool) -> bool:
        """Whether something else speaks for an output that is unlike the trusted translations."""
        copied = (span.text for span in spans(self.source) if span.kind in ONLY_COPIED)
        return (
            len(words_of(self.output)) < FEWEST_WRITTEN
            or (is_brief and copied_share(" ".join(self.trusted), self.output) > 0)
            or any(text in self.output for text in copied)
            or likeness(self.output, self.source) >= limit
        )

    def _padding(self) -> Remark | None:
        """A translation with much else around it, in whatever words."""
        if len(self.output) < PADDING + PADDED_FROM * min(map(len, self.trusted), default=10**6):
            return None
        usual = statistics.median_high(map(len, [self.source, *self.references, *self.others]))
        is_long = len(self.output) >= PADDING + PADDED_FROM * max(
            [usual, *map(len, self.references)]
        )
        words = words_of(self.output)
        is_varied = 2 * len(set(words)) > len(words)
        has_it = any(share_in(text, self.output) >= 0.5 for text in self.trusted)
        return Remark(f"{len(words)} words", False) if is_long and is_varied and has_it else None
