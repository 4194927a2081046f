"""MultiLexNorm's format: a word, a tab and its standard form, with a blank line after each post."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from typing import NamedTuple
from unicodedata import normalize

from noisymt.core.errors import InputError
from noisymt.text.corrections import Correction, Post
from noisymt.text.spans import spans
from noisymt.text.tokens import Token

SAMPLE = 1000  # Lines, by which a file is recognised.


class Row(NamedTuple):
    word: str
    form: str | None  # Empty if the word joins the one before, and None in a file of words alone.
    line: int


def norm_posts(lines: Iterable[str], name: str) -> Iterator[list[Row]]:
    rows: list[Row] = []
    has_forms = False
    for number, line in enumerate(chain(lines, [""]), 1):
        word, *forms = (" ".join(cell.split()) for cell in line.split("\t"))
        if any(forms[1:]) or (any(forms) and not word) or (" " in word and not forms):
            raise InputError(f"{name}, line {number}: expected a word, a tab and its form.")
        if word:
            rows.append(Row(word, forms[0] if forms else None, number))
            has_forms |= bool(forms)
        elif rows:
            # Editors strip the tab before an empty form.
            yield [row._replace(form=row.form or "") for row in rows] if has_forms else rows
            rows = []


def corrected_posts(lines: Iterable[str], name: str) -> Iterator[list[Row]]:
    """Refuses a file that gives forms for only some words: the rest would count as removed."""
    words = formless = first = 0
    for rows in norm_posts(lines, name):
        empty = [row.line for row in rows if not row.form]
        words, formless, first = words + len(rows), formless + len(empty), first or sum(empty[:1])
        yield rows
    if 2 * formless > words:
        raise InputError(
            f"{name}, line {first}: this word and most others have no form; after each word, "
            "write a tab and its form, even where that is the same."
        )


def looks_like_norm(lines: Iterable[str]) -> bool:
    """Whether nearly every line has one word before a tab, and many repeat it after."""
    rows = [line.strip().split("\t") for line in islice(lines, SAMPLE) if line.strip()]
    pairs = [row for row in rows if len(row) == 2 and " " not in row[0].strip()]
    repeats = sum(word.strip().lower() == form.strip().lower() for word, form in pairs)
    return 2 * len(pairs) > len(rows) and 4 * repeats >= len(pairs)


def looks_like_sentences(lines: Iterable[str]) -> bool:
    """As a .norm file does not, even if it has lost its tabs or its forms."""
    sizes = [len(line.split("\t")[0].split()) for line in islice(lines, SAMPLE) if line.strip()]
    return 2 * sum(size > 2 for size in sizes) > len(sizes)


def noisy_line(rows: Sequence[Row]) -> str:
    return " ".join(row.word for row in rows)


def clean_line(rows: Sequence[Row]) -> str:
    return " ".join(row.form for row in rows if row.form)


def norm_field(lines: Iterable[str], field: object, name: str) -> Iterator[str]:
    """A line for each post. With no field, it must be plain text that only has this extension."""
    if field == "noisy":
        yield from map(noisy_line, norm_posts(lines, name))
    elif field == "clean":
        yield from map(clean_line, corrected_posts(lines, name))
    elif looks_like_norm(start := list(islice(lines := iter(lines), SAMPLE))):
        raise InputError(
            f"{name}: it has each word beside its form; choose `field: noisy` or `field: clean`."
        )
    else:
        yield from chain(start, lines)


def require_same_words(
    posts: Sequence[list[Row]], name: str, wanted: Sequence[list[Row]], wanted_name: str
) -> None:
    for (has, line), (wants, at) in zip(_items(posts), _items(wanted), strict=True):
        if has != wants:
            raise InputError(
                f"{name}, line {line}: it has {has} where {wanted_name}, line {at}, has {wants}; "
                "an output must keep every post and word, in order."
            )


def _items(posts: Sequence[list[Row]]) -> Iterator[tuple[str, int]]:
    """What a message calls each thing in the file, with its line."""
    end = 1
    for rows in posts:
        yield from ((f"'{normalize('NFC', row.word)}'", row.line) for row in rows)
        yield "the end of a post", (end := rows[-1].line + 1)
    yield "no more posts", end


def as_post(rows: Sequence[Row]) -> tuple[Post, list[int]]:
    """The post, and the row of each of its tokens. Punctuation joins the word before it."""
    post: Post = []
    places = []
    for at, (word, form, _) in enumerate(rows):
        is_span = any(spans(word))
        if is_span or any(map(str.isalnum, word)):
            post.append(Correction(Token(word, " ", is_span), word if form is None else form, " "))
            places.append(at)
        elif post:
            _add_marks(post, post[-1].marks.rstrip() + word + " ")
    if post:
        _add_marks(post, post[-1].marks.rstrip())
    return post, places


def _add_marks(post: Post, marks: str) -> None:
    post[-1] = Correction(post[-1].token._replace(marks=marks), post[-1].text, marks)
