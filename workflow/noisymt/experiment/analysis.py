"""Tests, and what an experiment asks to know beyond their scores."""

import re
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, PositiveInt, model_validator

from noisymt.experiment.base import Name, Settings, Share

# A test has up to four texts to translate: NAME, and NAME with each of these endings.
CLEAN, VARIANTS, NOISED = ".clean", ".variants", ".noised"

Cell = tuple[str, str]  # A system and a test.


def whole_test(name: str) -> str:
    """Of TEST, of one of its texts, or of TEST/SUBSET."""
    return re.split("[./]", name)[0]


def _compiles(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"this is not a regular expression: {error}") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_compiles)]


class Subset(Settings):
    """The lines whose source has, or lacks, a match."""

    matching: Pattern = ""
    """A regular expression that the source must have."""
    without: Pattern = "(?!)"
    """One that it must lack."""

    def holds(self, source: str) -> bool:
        return bool(re.search(self.matching, source)) and not re.search(self.without, source)


class Variants(Settings):
    """Partly corrected copies of sentences, in groups that each end with the full correction."""

    corpus: Name
    """Their rows."""
    marks: Name
    """A source with a line for each of those rows."""
    closed_by: str
    """Its line for a full correction."""
    label: Pattern
    """A regular expression that finds each error's label in its other lines."""
    kinds: dict[Name, str] = Field(min_length=1)
    """What each label means."""

    @model_validator(mode="after")
    def _label_is_one_text(self) -> Self:
        if re.compile(self.label).groups > 1:
            raise ValueError("`label` may have at most one group")
        return self


class Test(Settings):
    blind: bool = False
    """It is then scored only where a table or a claim names it, and its sentences are kept out of
    the report.
    """
    subsets: dict[Name, Subset] = Field(default={})
    """A table or a claim names one as TEST/NAME."""
    variants: Variants | None = None
    """For a `noise-kinds` table."""
    noise_rates: list[Share] = Field(default=[], max_length=10)
    """For a `noise-rates` table: the shares of words that get synthetic noise."""
    guided: list[Name] = Field(default=[])
    """Systems whose options were chosen by their scores on this text. Tables mark them."""


class Claim(Settings):
    says: str
    """The claim, in words."""
    metric: Literal[
        "bleu", "bleu-intl", "bleu-masked", "chrf", "length-ratio", "shortened", "runaway"
    ] = "bleu"
    """What is compared."""
    tests: list[str] = Field(min_length=1)
    """It must hold on each of these tests or subsets."""
    above: dict[Name, Annotated[list[Name], Field(min_length=1)]] = Field(min_length=1)
    """Each system is said to be higher than those in its list."""

    def comparisons(self) -> list[tuple[str, str, str]]:
        """Each test, with a system that is said to be higher on it and one said to be lower."""
        pairs = [(higher, lower) for higher, others in self.above.items() for lower in others]
        return [(test, *pair) for test in self.tests for pair in pairs]

    def systems(self) -> list[str]:
        return list(dict.fromkeys(name for _, *pair in self.comparisons() for name in pair))

    def cells(self) -> set[Cell]:
        return {(system, whole_test(test)) for system in self.systems() for test in self.tests}


class Attention(Settings):
    systems: list[Name] = Field(default=[])
    """By default, the first of each neural kind."""
    lines: dict[Name, list[PositiveInt]] = Field(default={})
    """By test, lines to draw beside the worst outputs, counted from 1."""
