"""Each word's capitals."""

import math
from collections.abc import Iterator

from noisymt.normaliser.step import Option, Step, with_outcome
from noisymt.normaliser.style import Style
from noisymt.text.corrections import Post
from noisymt.text.tokens import Token, ends_a_sentence
from noisymt.text.words import cased_like, key

SMALL, CAPITALISED, CAPITALS, MIXED = CASES = ("a", "A", "AA", "aA")
SURE = 20  # A word that clean text has this often, and always in one case, keeps it.
ORDINARY = 0.9  # A word that clean text has in small letters this often is no name.
SHORTEST_HEAD, COMMON_HEAD = 4, 3.5  # A compound has the case of the word that ends it.


class Case(Step):
    name = "case"

    @staticmethod
    def edits_in(post: Post) -> Iterator[tuple[str, str]]:
        for token, text, _ in post:
            if token.is_word and text:
                yield _first_word(cased_like(token.text, key(text))), _case(text)

    @staticmethod
    def usage_in(tokens: list[Token]) -> Iterator[str]:
        for at, opens, contexts in _contexts(tokens):
            if not opens:
                yield from with_outcome(contexts, _case(tokens[at].text))

    @staticmethod
    def answers(post: Post) -> dict[int, str]:
        answers = {}
        for at, (token, text, _) in enumerate(post):
            if token.is_word and text and (case := _case(text)) != MIXED:
                is_respelt = key(text) != key(token.text)
                if case != _case(cased_like(token.text, key(text)) if is_respelt else token.text):
                    answers[at] = case
        return answers

    @staticmethod
    def edited(tokens: list[Token], chosen: dict[int, str]) -> list[Token]:
        edited = list(tokens)
        for at, case in chosen.items():
            text = tokens[at].text
            written = {SMALL: text.lower(), CAPITALISED: text.capitalize(), CAPITALS: text.upper()}
            edited[at] = tokens[at]._replace(text=written[case])
        return edited

    def options(self, tokens: list[Token], style: Style) -> Iterator[Option]:
        count = self.usage.get
        cases = [CASES.index(_case(token.text)) if token.is_word else -1 for token in tokens]
        cases.append(-1)
        for at, opens, contexts in _contexts(tokens):
            text, word = _first_word(tokens[at].text), contexts[0]
            written = CASES[cases[at]]
            seen, became = count(word, 0), self.edits.get(text, {})
            if style.is_edited and written != SMALL:  # A careful writer means their capitals.
                continue
            if opens:
                if written == CAPITALISED:
                    continue
            elif seen >= SURE and count(f"{word}\t{written}", 0) > 0.98 * seen:
                continue
            marks = tokens[at - 1].marks.strip() if at else ""
            place = (
                *(opens, at, len(tokens) - at, ord(marks[-1]) if marks else 0, len(marks)),
                *(cases[at - 1], cases[at], cases[at + 1], bool(at) and tokens[at - 1].is_span),
                *(len(word), self.dictionary.zipf.get(word, 0), tokens[at].marks != " "),
                *(sum(became.values()), became.get(written, 0), *style),
            )
            head = self._head(word)
            contexts = (*contexts, head)
            odds = [self.dictionary.standard.get(w, math.nan) for w in (word, head)]
            for case in (SMALL, CAPITALISED, CAPITALS):
                if case != written and self._is_possible(word, written, case):
                    share = became.get(case, 0) / (sum(became.values()) + 0.5)
                    rates = self.rates(contexts, case)
                    yield Option(at, case, (CASES.index(case), share, *place, *rates, *odds))

    def _is_possible(self, word: str, written: str, case: str) -> bool:
        """A word that may be a name keeps its capital."""
        times = self.usage.get(f"{word}\t{case}", 0)
        if (written, case) == (CAPITALISED, SMALL):
            return times > ORDINARY * self.usage.get(word, 0)
        return times > 0 or (case != CAPITALS and written != MIXED)

    def _head(self, word: str) -> str:
        ends = (word[at:] for at in range(2, len(word) - SHORTEST_HEAD + 1))
        return next((end for end in ends if self.dictionary.zipf.get(end, 0) > COMMON_HEAD), "")


def _first_word(text: str) -> str:
    return text.partition(" ")[0]


def _case(text: str) -> str:
    word = _first_word(text)
    if word.lower() == word:
        return SMALL
    if word[1:].lower() == word[1:]:
        return CAPITALISED
    return CAPITALS if word.isupper() else MIXED


def _contexts(tokens: list[Token]) -> Iterator[tuple[int, bool, tuple[str, ...]]]:
    """Each word's place, whether it opens a sentence, and what tells of its case."""
    opens, before = True, "."
    for at, token in enumerate(tokens):
        word = key(_first_word(token.text)) if token.is_word else "#"
        if token.is_word:
            is_followed = token.marks == " " and at + 1 < len(tokens)
            after = key(tokens[at + 1].text) if is_followed else "."
            ends = (f"-{word[-2:]}", f"--{word[-3:]}", f"---{word[-4:]}", f"{word[:3]}-")
            yield (
                at,
                opens,
                (word, *ends, f"{before} _", f"_ {after}", f"-{before[-2:]} -{word[-1:]}"),
            )
            opens = False
        before = word if token.marks == " " else "."
        opens = opens or (len(token.text) > 1 and ends_a_sentence(token.marks))
