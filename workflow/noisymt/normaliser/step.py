"""One kind of edit. A step proposes options for each word, and boosted trees choose among them."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Mapping, Sequence
from typing import ClassVar, NamedTuple

from noisymt.normaliser.dictionary import Dictionary
from noisymt.normaliser.style import Style
from noisymt.text.corrections import Post
from noisymt.text.tokens import Token

Features = tuple[float, ...]


class Option(NamedTuple):
    at: int  # The token that it would change.
    text: str
    features: Features


class Counts(NamedTuple):
    edits: Mapping[
        str, Mapping[str, int]
    ]  # What the correctors made of each thing, changed or not.
    usage: Mapping[str, int]  # What clean text is like.


class Step(ABC):
    name: ClassVar[str]

    def __init__(self, counts: Counts, dictionary: Dictionary) -> None:
        self.edits, self.usage = counts
        self.dictionary = dictionary

    @staticmethod
    @abstractmethod
    def edits_in(post: Post) -> Iterator[tuple[str, str]]:
        """The pairs that `Counts.edits` counts."""

    @staticmethod
    @abstractmethod
    def usage_in(tokens: list[Token]) -> Iterator[str]:
        """The keys that `Counts.usage` counts, in a clean line."""

    @staticmethod
    @abstractmethod
    def answers(post: Post) -> dict[int, str]:
        """The right option for each token that this step should change."""

    @abstractmethod
    def options(self, tokens: list[Token], style: Style) -> Iterator[Option]:
        """`style` describes the whole line, as it was written."""

    @staticmethod
    @abstractmethod
    def edited(tokens: list[Token], chosen: dict[int, str]) -> list[Token]:
        """As many tokens, with the chosen options in place."""

    def rates(self, contexts: Sequence[str], outcome: str) -> list[float]:
        """For each context, how often clean text has it, and the share of those with `outcome`."""
        count = self.usage.get
        rates: list[float] = []
        for context in contexts:
            seen = count(context, 0)
            rates += (seen, count(f"{context}\t{outcome}", 0) / (seen + 1) if seen else -1)
        return rates


def with_outcome(contexts: Sequence[str], outcome: str) -> Iterator[str]:
    """The keys that `Step.rates` reads."""
    for context in contexts:
        yield context
        yield f"{context}\t{outcome}"
