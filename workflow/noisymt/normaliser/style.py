"""How carefully a line is written. Every step asks, so that an edited line is left alone."""

from noisymt.normaliser.step import Features, Step
from noisymt.text.tokens import Token, ends_a_sentence
from noisymt.text.words import key

RARE = 2.5  # A Zipf value.


def style_of(tokens: list[Token], spelling: Step) -> Features:
    words = [token.text for token in tokens if token.is_word] or [" "]
    keys = list(map(key, words))
    counts = (
        sum(not word.islower() for word in words[1:]),
        sum(map(str.isupper, words)),
        sum(token.marks != " " for token in tokens[:-1]),
        sum(word not in spelling.edits[word] for word in keys if word in spelling.edits),
        sum(spelling.dictionary.zipf.get(word, 0) < RARE for word in keys),
    )
    is_closed = bool(tokens) and ends_a_sentence(tokens[-1].marks)
    return words[0][0].isupper(), is_closed, len(words), *(n / len(words) for n in counts)
