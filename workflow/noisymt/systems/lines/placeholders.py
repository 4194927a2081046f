"""Carrying spans through a model that never trained on a placeholder."""

from collections.abc import Callable
from itertools import count, islice

import regex

from noisymt.robust.protection import HOLE, Protected, as_pieces, restore_spans
from noisymt.subwords import WholeWords, is_protected, join, tidy
from noisymt.text.missing import missing_spans
from noisymt.text.normalisation import undisguised
from noisymt.text.spans import spans

Translate = Callable[[list[str]], list[str]]
Pieces = list[str]

PLACEHOLDER = "PH{}"  # benchmarks/placeholders.py measures it against others.
_WORDS = WholeWords()


def with_spans_kept(texts: list[Protected], translate: Translate) -> list[Pieces]:
    """A text that loses a placeholder is translated again without any, and gets its spans back."""
    tried = list(zip(texts, through_placeholders(texts, translate), strict=True))
    plain = [_without_holes(text) for text, output in tried if output is None]
    again = map(_WORDS.split, translate(plain))
    return [
        restore_spans(as_pieces(text, _WORDS), next(again) if output is None else output)
        for text, output in tried
    ]


def with_numbers_kept(
    texts: list[Protected], outputs: list[Pieces], translate: Translate, language: str
) -> list[Pieces]:
    """A model writes a number in its own way. One that it lost gets a placeholder, and a retry."""
    mended = [*outputs]
    miscounted = {
        at: hidden
        for at, text in enumerate(texts)
        if (hidden := _with_lost_numbers_hidden(text, join(outputs[at]), language)) != text
    }
    retried = through_placeholders([*miscounted.values()], translate)
    for (at, text), output in zip(miscounted.items(), retried, strict=True):
        if output is not None:
            mended[at] = restore_spans(as_pieces(text, _WORDS), output)
    return mended


def through_placeholders(
    texts: list[Protected], translate: Translate, form: str = PLACEHOLDER
) -> list[Pieces | None]:
    """Each translation, with its spans as pieces. None if a placeholder was lost or doubled."""
    names = [_unused(form, text) for text in texts]
    outputs = translate([*map(_with_placeholders, texts, names)])
    return [*map(_with_spans, texts, names, outputs)]


def _unused(form: str, text: Protected) -> list[str]:
    """One for each hole. None is in the text, or is the start of another."""
    start = 1 if len(text.spans) < 5 else 10 ** len(str(len(text.spans)))
    free = (
        name for name in map(form.format, count(start)) if name.lower() not in text.text.lower()
    )
    return list(islice(free, len(text.spans)))


def _with_placeholders(text: Protected, names: list[str]) -> str:
    apart = regex.sub(rf"(?<=\w)(?={HOLE})|(?<={HOLE})(?=\w)", " ", text.text)
    return Protected(apart, tuple(names)).restored()


def _with_spans(text: Protected, names: list[str], output: str) -> Pieces | None:
    if not names:
        return _WORDS.split(output)
    pattern = regex.compile(r"(?i)\L<names>(?!\d)", names=names)
    written = [name.lower() for name in pattern.findall(output)]
    if sorted(written) != sorted(map(str.lower, names)):
        return None
    hidden = filter(is_protected, as_pieces(text, _WORDS))
    span_by_name = dict(zip(map(str.lower, names), hidden, strict=True))
    in_order = (span_by_name[name] for name in written)
    pieces = as_pieces(Protected(pattern.sub(HOLE, output), tuple(written)), _WORDS)
    return [next(in_order) if is_protected(piece) else piece for piece in pieces]


def _without_holes(text: Protected) -> str:
    return tidy(regex.sub(rf" ?{HOLE}(?=[.,!?;:])", "", text.text).replace(HOLE, " "))


def _with_lost_numbers_hidden(text: Protected, output: str, language: str) -> Protected:
    if not regex.search(r"\d", text.text):
        return text
    missing = missing_spans(undisguised(text.restored()), undisguised(output), language)
    lost = {span.text for span in missing}
    return text.hide_at((span.start, span.end) for span in spans(text.text) if span.text in lost)
