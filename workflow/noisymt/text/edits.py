"""All that a rewritten line made of its source, down to the words that it dropped and added."""

from collections.abc import Iterator
from typing import NamedTuple

from noisymt.text.corrections import matches
from noisymt.text.tokens import Token, line_of, tokens_of


class Edit(NamedTuple):
    """What stands for one of the source's words. The start of a line counts as an empty word."""

    form: str = ""  # Empty if the word was dropped, or has joined the one before.
    marks: str = ""  # Those up to the next of the source's words, without spaces.
    added: tuple[str, ...] = ()  # The words added there.


def unedited(line: str) -> list[Edit]:
    return [Edit(token.text, _unspaced(token.marks)) for token in _from_the_start(line)]


def edits(source: str, rewritten: str) -> list[Edit]:
    """One for each of `unedited(source)`."""
    written, tokens = _from_the_start(source), _from_the_start(rewritten)
    ranges = list(_ranges(written, tokens))
    result = [Edit()] * len(written)
    following = [*ranges[1:], (len(written), 0, len(tokens), 0)]
    for (first, last, start, end), (next_first, _, next_start, _) in zip(
        ranges, following, strict=True
    ):
        form = line_of(tokens[start : end - 1]) + tokens[end - 1].text
        added = tuple(token.text for token in tokens[end:next_start])
        marks = _unspaced("".join(token.marks for token in tokens[end - 1 : next_start]))
        # From `ok lol.` to `ok.`, the stop has not moved.
        closing = last - 1 if written[last - 1].marks.strip() else next_first - 1
        result[first] = Edit(" ".join(form.split()))
        result[closing] = Edit(result[closing].form, marks, added)
    return result


def _ranges(written: list[Token], tokens: list[Token]) -> Iterator[tuple[int, int, int, int]]:
    """Words that are left over on both sides pair off in order, as `2` does with `to`."""
    at = to = 0
    matched = [[place + 1 for place in match] for match in matches(written[1:], tokens[1:])]
    for first, last, start, end in [[0, 1, 0, 1], *matched, [len(written), 0, len(tokens), 0]]:
        for step in range(min(first - at, start - to)):
            yield at + step, at + step + 1, to + step, to + step + 1
        if last:
            yield first, last, start, end
        at, to = last, end


def _from_the_start(line: str) -> list[Token]:
    tokens = tokens_of(line)
    return tokens if tokens and not tokens[0].text else [Token("", ""), *tokens]


def _unspaced(marks: str) -> str:
    return "".join(marks.split())
