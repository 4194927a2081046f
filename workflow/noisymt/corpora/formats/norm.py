"""MultiLexNorm's format: a word, a tab and its standard form, with a blank line after each post."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from noisymt.core.errors import InputError
from noisymt.text.corrections import Correction, Post
from noisymt.text.spans import spans
from noisymt.text.tokens import Token


class Row(NamedTuple):
    word: str
    form: str | None  # Empty if the word joins the one before, and None if the line has no tab.
    line: int


def norm_posts(lines: Iterable[str], name: str) -> Iterator[list[Row]]:
    rows: list[Row] = []
    for number, line in enumerate(lines, 1):
        word, *forms = (cell.strip() for cell in line.split("\t"))
        if any(forms[1:]) or (any(forms) and not word):
            raise InputError(f"{name}, line {number}: expected a word, a tab and its form.")
        if word:
            rows.append(Row(word, forms[0] if forms else None, number))
        elif rows:
            yield rows
            rows = []
    if rows:
        yield rows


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
