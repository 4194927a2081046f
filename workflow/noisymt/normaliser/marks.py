"""The commas, stops and spaces after each word. Quotes, brackets and symbols stay as they are."""

import re
from collections.abc import Iterator

from noisymt.normaliser.dictionary import Dictionary
from noisymt.normaliser.step import Counts, Features, Option, Step, with_outcome
from noisymt.normaliser.style import Style
from noisymt.text.corrections import Post
from noisymt.text.tokens import Token, ends_a_sentence
from noisymt.text.words import key

EDITABLE = " .,;:!?…。、，！？؟،।"
END = "$"  # Follows the marks that close a line.
LEAST_SHARE = 0.01  # An edit that correctors made less often is not tried.

_RUN = re.compile(r"(.)\1{3,}")


class Marks(Step):
    name = "marks"

    def __init__(self, counts: Counts, dictionary: Dictionary) -> None:
        super().__init__(counts, dictionary)
        self.replacements: dict[str, list[tuple[str, Features]]] = {}
        for marks, became in self.edits.items():
            seen = sum(became.values())
            self.replacements[marks] = [
                (new, (seen, count / seen, len(marks), len(new), marks.endswith(END), ord(new[0])))
                for new, count in became.items()
                if new != marks and count > LEAST_SHARE * seen
            ]

    @staticmethod
    def edits_in(post: Post) -> Iterator[tuple[str, str]]:
        return ((old, new) for _, old, new in _corrected_marks(post))

    @staticmethod
    def usage_in(tokens: list[Token]) -> Iterator[str]:
        for at, contexts in enumerate(_contexts(tokens)):
            yield from with_outcome(contexts, _kind(tokens[at].marks))

    @staticmethod
    def answers(post: Post) -> dict[int, str]:
        return {at: new for at, old, new in _corrected_marks(post) if new != old}

    @staticmethod
    def edited(tokens: list[Token], chosen: dict[int, str]) -> list[Token]:
        edited = list(tokens)
        for at, marks in chosen.items():
            kept = tokens[at].marks.rstrip(EDITABLE)
            edited[at] = tokens[at]._replace(marks=kept + marks.removesuffix(END))
        return edited

    def options(self, tokens: list[Token], style: Style) -> Iterator[Option]:
        last, since = len(tokens) - 1, 0
        for at, (token, contexts) in enumerate(zip(tokens, _contexts(tokens), strict=True)):
            since += 1
            following = tokens[min(at + 1, last)]
            # Where a careful writer put no comma, that is their choice.
            is_meant = style.is_edited and token.marks == " "
            closing = token.marks.rstrip(EDITABLE)
            if token.text and following.text and not (is_meant or ends_a_sentence(closing)):
                place = (
                    *(at, last - at, since, token.is_span, following.is_span),
                    *(token.text[0].isupper(), following.text[0].isupper(), *style),
                    *(self.dictionary.zipf.get(key(t.text), 0) for t in (token, following)),
                    bool(closing),
                    ends_a_sentence(token.marks),
                )
                for new, features in self.replacements.get(_editable(token.marks, at == last), ()):
                    yield Option(at, new, (*features, *place, *self.rates(contexts, _kind(new))))
            if token.marks != " ":
                since = 0


def _editable(marks: str, is_last: bool) -> str:
    closing = marks[len(marks.rstrip(EDITABLE)) :]
    if len(closing) > 3:
        closing = _RUN.sub(r"\1\1\1", closing)
    return closing + END if is_last else closing


def _kind(marks: str) -> str:
    return marks.removesuffix(END).strip()[-1:]


def _corrected_marks(post: Post) -> Iterator[tuple[int, str, str]]:
    for at, (token, _, marks) in enumerate(post):
        is_last = at == len(post) - 1
        old, new = _editable(token.marks, is_last), _editable(marks, is_last)
        if is_last:
            new = new.removesuffix(END).rstrip() + END
        # A correction that moves a quote, or would join two words, is none of this step's.
        is_comparable = len(token.marks.rstrip(EDITABLE)) == len(marks.rstrip(EDITABLE))
        if token.text and old:
            yield at, old, new if is_comparable and new.endswith((" ", END)) else old


def _contexts(tokens: list[Token]) -> Iterator[tuple[str, ...]]:
    """The words around each token's marks. A question is known by how its sentence opens."""
    words = ["^", *("#" if token.is_span else key(token.text) for token in tokens), END, END]
    opening = 1
    for at, token in enumerate(tokens):
        before, word, after, further = words[at : at + 4]
        if after == END:
            first, second = words[opening : opening + 2]
            yield f"{word}_$", f"{first}…", f"{first} {second}…", "", ""
        else:
            yield (
                f"{word}_",
                f"_{after}",
                f"_{after} {further}",
                f"{before} {word}_",
                f"{word}_{after}",
            )
        if token.marks != " " and ends_a_sentence(token.marks):
            opening = at + 2
