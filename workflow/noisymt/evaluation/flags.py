"""Failures by name: what went wrong on each line of each output."""

import statistics
import unicodedata
from collections.abc import Iterator, Mapping
from functools import cache, cached_property
from typing import NamedTuple

from langcodes import Language

from noisymt.core.progress import progress
from noisymt.evaluation.identifying import (
    is_ruled_out,
    language_of,
    script_of_letter,
    usual_scripts,
)
from noisymt.evaluation.test_set import TestSet
from noisymt.metrics.statistics import Statistics, composed
from noisymt.text.likeness import (
    length_of,
    likeness,
    romanised_length,
    share_borne_out,
    share_in,
    words_of,
)
from noisymt.text.loops import is_stretched, is_stuck, unstretched
from noisymt.text.remarks import Remark, remark_in, speaks_of_the_task
from noisymt.text.spans import SPAN_KINDS, Span, spans
from noisymt.text.survival import Outcome, new_hashtags, outcomes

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
# A reference may spell out what the source abbreviates, so the source must bear it out.
SHORTER_THAN_SOURCE, FEWEST_DROPPED = 0.6, 15
UNTRANSLATED_FROM = 0.8
UNRELATED_BELOW = 0.15  # The share of an output that the source or any other translation has.
AGREEING_FROM = 0.25
DECOYS, WITNESSES = 20, 4  # The other lines that an output is tried on, and their translations.
# Letters. A shorter line may share nothing with a reference, or look foreign, and still be right.
SHORTEST_JUDGED, ONE_WITNESS_FROM = 25, 30
PADDED_FROM = 2.0  # Times the length of every other translation, and some letters more.
PADDING = 32
LONGEST_DETAIL = 120

Flag = tuple[str, str]  # Its name and its detail.


class Flagged(NamedTuple):
    run: str
    line: int  # From 1.
    flag: str
    detail: str


def flags(
    test_set: TestSet, counted: Mapping[str, Mapping[str, Statistics]], with_spans: bool = True
) -> Iterator[Flagged]:
    """`counted` has each run's `length-ratio`, if there are references."""
    trusted = test_set.references or [test_set.outputs[run] for run in test_set.ranked_runs]
    scripts = usual_scripts(line for text in trusted for line in text[:2000])
    for at in progress(range(len(test_set.source)), "finding failures", len(test_set.source)):
        for run in test_set.outputs:
            for flag, detail in _Output(test_set, at, run, counted[run], scripts).flags(with_spans):
                cut = detail if len(detail) <= LONGEST_DETAIL else f"{detail[:LONGEST_DETAIL]}…"
                yield Flagged(run, at + 1, flag, " ".join(cut.split()))


def copied_share(source: str, text: str) -> float:
    """The share of the text's words that the source has."""
    return _share_of(text, set(words_of(source)))


def _share_of(text: str, known: set[str]) -> float:
    words = words_of(text)
    return sum(map(known.__contains__, words)) / max(len(words), 1)


def is_unanswered(source: str, output: str, *references: str) -> bool:
    remark = remark_in(source, output, references)
    return bool(remark and remark.is_refusal) if output.strip() else bool(source.strip())


def _emoticons(text: str) -> list[str]:
    return [span.text for span in spans(text) if span.kind == "emoticons"]


@cache
def _script_of(character: str) -> str:
    """Nothing, unless it is a letter."""
    is_a_letter = unicodedata.category(character) in ("Lo", "Ll", "Lu")
    return script_of_letter(character) if is_a_letter else ""


def _is_a_digit(span: Span) -> bool:
    return span.kind == "numbers" and len(span.text) == 1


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

    def flags(self, with_spans: bool) -> Iterator[Flag]:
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
        if runs_away := is_stuck(composed(self.source), composed(self.output), self.references):
            yield "runaway", ""
        elif remark := remark or self._padding():
            yield "commentary", remark.text
        amiss = self._untranslated() or self._in_a_foreign_script()
        if not (amiss or remark or runs_away):
            amiss = self._wrong_language() or self._off_topic()
        if amiss:
            yield amiss
        if not runs_away and self._is_shortened():
            yield "shortened", ""
        for span, fate in self._lost_spans() if with_spans else ():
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

    def _outcomes(self, text: str) -> list[Outcome]:
        return outcomes(self.source, text, *self.references, language=self.test_set.language)

    def _lost_spans(self) -> list[Outcome]:
        """With no reference, only the other systems can tell if some spans had to stay."""
        lost = [outcome for outcome in self._outcomes(self.output) if outcome.fate != "kept"]
        if self.references or not lost:
            return lost
        doubtful = {span for span, fate in lost if fate == "lost" and self._may_go(span)}
        if doubtful and self.others:
            elsewhere = (outcome for text in self.others for outcome in self._outcomes(text))
            doubtful &= {span for span, fate in elsewhere if fate != "kept"}
        return [outcome for outcome in lost if outcome.span not in doubtful]

    def _may_go(self, span: Span) -> bool:
        """Translators turn `#été` into `#summer` and `(:` into `:-)`, and drop `*emphasis*`."""
        if span.kind == "hashtags":
            return new_hashtags(self.source, self.output) > 0
        if span.kind in ("emoji", "emoticons"):
            return any(face not in self.source for face in _emoticons(self.output))
        return _is_a_digit(span) or not span.text.strip("*")

    def _is_shortened(self) -> bool:
        """With no reference, it is measured in letters against the source and the other outputs."""
        if self.test_set.references:
            tokens, wanted_tokens = self.counted["length-ratio"].rows[self.at].tolist()
            if tokens >= SHORTENED_BELOW * wanted_tokens:
                return False
        wanted = length_of(unstretched(self.source))
        if self.trusted:
            wanted = min(wanted, statistics.median_low(map(length_of, self.trusted)))
        limit = SHORTER_THAN_SOURCE if self.references else SHORTENED_BELOW
        length = length_of(self.output)
        if length < limit * wanted:  # Its words may have been joined into a hashtag.
            tags = (span.text for span in spans(self.output) if span.kind == "hashtags")
            length += sum(romanised_length(tag) for tag in tags if tag not in self.source)
        return length < limit * wanted and wanted - length >= FEWEST_DROPPED

    def _untranslated(self) -> Flag | None:
        """Laughter needs no translation. Nor may a short line, if the languages share a script."""
        if copied_share(self.source, self.output) < UNTRANSLATED_FROM:
            return None
        shares = [copied_share(self.source, text) for text in self.trusted]
        words, is_short = words_of(self.output), length_of(self.output) < SHORTEST_JUDGED
        if all(
            is_stretched(w) or (is_short and self._is_in_the_tests_own_script(w)) for w in words
        ):
            is_copy = False
        elif shares:
            is_copy = (max(shares) if self.references else statistics.median_low(shares)) < 0.5
        else:
            is_copy = not is_short and language_of(self.output) != (self.test_set.language or None)
        return ("untranslated", "") if is_copy else None

    def _wrong_language(self) -> Flag | None:
        if self.agreement >= 0.5 or length_of(self.output) < SHORTEST_JUDGED:
            return None
        known = {word for text in self.trusted for word in words_of(text)}
        if _share_of(self.output, known) >= 0.4 or not self._is_foreign(self.output):
            return None
        if (code := language_of(self.output)) in map(language_of, self.references):
            return None
        return "wrong-language", Language.get(code).display_name()

    def _is_foreign(self, text: str) -> bool:
        wanted = self.test_set.language
        return bool(wanted and language_of(text)) and is_ruled_out(wanted, text)

    def _is_in_the_tests_own_script(self, word: str) -> bool:
        """Latin letters prove nothing, as text in any language has some."""
        return script_of_letter(word[0]) in self.scripts - {"LATIN"}

    def _in_a_foreign_script(self) -> Flag | None:
        """One letter alone may be a symbol, or a part of a face."""
        if self.output.isascii():
            return None
        foreign = {*map(_script_of, set(self.output))} - {"", "LATIN", *self.scripts}
        if not foreign:
            return None
        foreign -= {*map(script_of_letter, set("".join([self.source, *self.references])))}
        letters = "".join(c for c in self.output if _script_of(c) in foreign)
        return ("wrong-language", letters) if len(set(letters)) > 1 else None

    def _off_topic(self) -> Flag | None:
        """The other translations must mostly agree, or the line may only be hard."""
        if not self.trusted or self.agreement >= UNRELATED_BELOW or self._keeps_a_span():
            return None
        first, *rest = [*self.references[:1], *self.others]
        lengths = (length_of(unstretched(text)) for text in (self.source, first, self.output))
        if min(lengths) < SHORTEST_JUDGED or self._is_foreign(first):
            return None
        if rest and statistics.median_high(likeness(first, text) for text in rest) < AGREEING_FROM:
            return None
        limit = UNRELATED_BELOW
        if not rest:  # One witness may be free itself, and the more so on a short line.
            limit *= min((length_of(self.source) - ONE_WITNESS_FROM) / ONE_WITNESS_FROM, 1)
        shared = share_borne_out(self.output, [self.source, *self.references, *self.others])
        return ("off-topic", self.output) if shared < limit and not self._fits_its_line() else None

    def _keeps_a_span(self) -> bool:
        """A single digit may be there by chance."""
        return any(span.text in self.output for span in spans(self.source) if not _is_a_digit(span))

    def _fits_its_line(self) -> bool:
        """However free, a translation is more like its own line than like the test's others."""
        texts = [*self.test_set.references, *self.test_set.other_outputs[self.run]][:WITNESSES]

        def fit(at: int) -> float:
            return sum(likeness(self.output, text[at]) for text in texts)

        lines, own = len(self.test_set.source), fit(self.at)
        decoys = range(0, lines, lines // DECOYS + 1)
        return lines >= DECOYS and all(fit(at) < own for at in decoys if at != self.at)

    def _padding(self) -> Remark | None:
        """A translation with much else around it, in whatever words."""
        length = length_of(self.output)
        if length < PADDING + PADDED_FROM * min(map(length_of, self.trusted), default=10**6):
            return None
        usual = statistics.median_high(
            map(length_of, [self.source, *self.references, *self.others])
        )
        in_spans = sum(len(span.text) for span in spans(self.source))  # A broken one becomes words.
        is_long = length - in_spans >= PADDING + PADDED_FROM * max(
            [usual, *map(length_of, self.references)]
        )
        words = words_of(self.output)
        is_varied = 2 * len(set(words)) > len(words)
        has_it = any(share_in(text, self.output) >= 0.5 for text in self.trusted)
        # A free translation shows by its script, where English follows it.
        has_it |= self._is_in_the_tests_own_script(words[0]) and (
            2 * sum(len(word) for word in words if word.isascii()) > length
        )
        return Remark(f"{len(words)} words", False) if is_long and is_varied and has_it else None
