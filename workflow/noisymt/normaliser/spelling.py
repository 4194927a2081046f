"""Each word's spelling, in small letters."""

import math
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise

from noisymt.normaliser.candidates import Candidates, Origin
from noisymt.normaliser.dictionary import Dictionary
from noisymt.normaliser.step import Counts, Option, Step
from noisymt.normaliser.style import Style
from noisymt.robust.lexicon import BREAK
from noisymt.text.corrections import Post
from noisymt.text.tokens import Token
from noisymt.text.words import cased_like, key

JOIN = "+"  # The option of joining a word to the next.
WORDS_PER_BREAK = 5  # Roughly, which gives the size of a text.
LEAST_JOINED = 3  # The Zipf value that two words must have as one.


class Spelling(Step):
    name = "spelling"

    def __init__(self, counts: Counts, dictionary: Dictionary) -> None:
        super().__init__(counts, dictionary)
        self.candidates = Candidates(counts, dictionary)

    @staticmethod
    def edits_in(post: Post) -> Iterator[tuple[str, str]]:
        joined = {at for at, answer in Spelling.answers(post).items() if answer == JOIN}
        for at, (token, text, _) in enumerate(post):
            if token.is_word and text and at not in joined:
                yield key(token.text), key(text)

    @staticmethod
    def usage_in(tokens: list[Token]) -> Iterator[str]:
        words = [BREAK]
        for token in tokens:
            words += key(token.text).split(" ") if token.is_word else [BREAK]
            if token.marks != " ":
                words.append(BREAK)
        yield from words
        yield from map(" ".join, pairwise(words))

    @staticmethod
    def words_in(usage: Counter[str]) -> Counter[str]:
        return Counter({word: n for word, n in usage.items() if " " not in word and word != BREAK})

    @staticmethod
    def answers(post: Post) -> dict[int, str]:
        answers = {}
        for at, (token, text, _) in enumerate(post):
            if token.is_word and not text and at and post[at - 1].token.is_word:
                answers[at - 1] = JOIN
            elif token.is_word and text and key(text) != key(token.text):
                answers[at] = key(text)
        return answers

    @staticmethod
    def edited(tokens: list[Token], chosen: dict[int, str]) -> list[Token]:
        edited = list(tokens)
        apostrophe = "’" if any("’" in token.text for token in tokens) else "'"
        for at, text in chosen.items():
            written, marks, _ = edited[at]
            if not written:  # It has joined the word before.
                continue
            if text == JOIN:
                edited[at] = Token(written + tokens[at + 1].text, "")
                edited[at + 1] = Token("", tokens[at + 1].marks)
            else:
                edited[at] = Token(cased_like(written, text.replace("'", apostrophe)), marks)
        return edited

    def options(self, tokens: list[Token], style: Style) -> Iterator[Option]:
        words = [key(token.text) if token.is_word else BREAK for token in tokens] + [BREAK]
        count, usual = self.usage.get, self.candidates.usual.get
        for at, (written, marks, _) in enumerate(tokens):
            word = words[at]
            has_a_capital = (written if at else written[1:])[:1].isupper()
            if word == BREAK or (style.is_edited and has_a_capital):  # Then it is a name.
                continue
            before = words[at - 1] if at and tokens[at - 1].marks == " " else BREAK
            after = words[at + 1] if marks == " " else BREAK
            candidates = self.candidates.of(word)
            if whole := self._joined(word, after):
                joining = self.candidates.features(f"{word} {after}", whole, Origin())
                candidates = candidates | {JOIN: joining}
            if not candidates:
                continue
            before, after = usual(before, before), usual(after, after)
            left, right = self._affinity(before, word), self._affinity(word, after)
            place = (
                *(written[0].isupper(), written.isupper(), before == BREAK, after == BREAK),
                *(count(before, 0), count(after, 0), left, right, *style),
            )
            for text, features in candidates.items():
                parts = [whole] if text == JOIN else text.split(" ")
                fit = self._affinity(before, parts[0]), self._affinity(parts[-1], after)
                yield Option(at, text, (*features, *place, *fit, sum(fit) - left - right))

    def _affinity(self, first: str, second: str) -> float:
        """The log of how much more often clean text has the pair than chance would give it."""
        count = self.usage.get
        expected = count(first, 0) * count(second, 0) / (WORDS_PER_BREAK * count(BREAK, 1))
        return math.log((count(f"{first} {second}", 0) + 0.3) / (expected + 0.3))

    def _joined(self, word: str, after: str) -> str:
        """The two as one word, if they may be one."""
        whole, count = word + after, self.usage.get
        is_a_word = after != BREAK and self.dictionary.zipf.get(whole, 0) > LEAST_JOINED
        return whole if is_a_word and count(f"{word} {after}", 0) <= count(whole, 0) else ""
