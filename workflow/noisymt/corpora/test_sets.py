"""The corpora that systems translate, as an experiment declares them."""

import re
from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from noisymt.core.settings import Name, Names, Pattern, Settings, Share, SystemName
from noisymt.corpora.settings import LearntNoise, Reading
from noisymt.noise.settings import Stress

# A test has up to five texts to translate: NAME, and NAME with each of these endings.
CLEAN, VARIANTS, NOISED, STRESSED = ".clean", ".variants", ".noised", ".stressed"


def whole_test(name: str) -> str:
    """The TEST in TEST, in the name of one of its other texts, or in TEST/SUBSET."""
    return re.split("[./]", name)[0]


class Subset(Settings):
    """The lines whose source has, or lacks, a match."""

    matching: Pattern = ""
    """A regular expression that the source must have."""
    without: Pattern = "(?!)"
    """A regular expression that the source must lack."""

    def holds(self, source: str) -> bool:
        return bool(re.search(self.matching, source)) and not re.search(self.without, source)


class Variants(Settings):
    """Partly corrected copies of sentences, in groups that each end with the full correction."""

    corpus: Annotated[Name, Names("corpus")]
    """The corpus of the partly corrected rows."""
    marks: Annotated[Name, Names("source")]
    """A source with a line for each row of `corpus`."""
    closed_by: str
    """The line of `marks` that ends a group. That row is the fully corrected sentence."""
    label: Pattern
    """A regular expression that finds each error's label in the other lines of `marks`."""
    kinds: dict[Name, str] = Field(min_length=1)
    """What each label means."""

    @model_validator(mode="after")
    def _label_is_one_text(self) -> Self:
        if re.compile(self.label).groups > 1:
            raise ValueError("`label` may have at most one group")
        return self


class Annotation(Reading):
    """Something that is said of each line of a test."""

    rows_by: str | None = None
    """For a table with several rows for each line: the heading of the column that numbers lines."""


class Documents(Annotation):
    """The name of each line's document."""

    fill_down: bool = False
    """A line with no name belongs to the document of the line above."""


class Labels(Annotation):
    """Each line's kinds of noise, between commas."""

    pattern: Pattern | None = None
    """A regular expression that finds each label, in place of commas."""
    names: dict[str, str] | None = None
    """Other names for the labels."""


class StressOfATest(Stress):
    """Copies of some lines, each with one kind of synthetic noise at one rate."""

    noise: LearntNoise | None = None
    """Learnt noise, whose errors take the place of the rules'."""

    @field_validator("noise")
    @classmethod
    def _is_whole(cls, noise: LearntNoise | None) -> LearntNoise | None:
        if noise and (noise.strength != 1 or noise.without):
            raise ValueError("`rates` set the amount, so delete `strength` and `without`")
        return noise


class Test(Settings):
    blind: bool = False
    """A blind test is scored only where a table or a claim names it, and its sentences are kept
    out of the report.
    """
    subsets: dict[Name, Subset] = Field(default={})
    """Sets of lines to score apart. A table or a claim names one as TEST/NAME."""
    variants: Variants | None = None
    """Rows with labelled errors, for a `noise-kinds` table."""
    labels: Labels | None = None
    """Each line's kinds of noise. By default, a rule finds them from the clean source."""
    documents: Documents | None = None
    """Each line's document, such as its post. Intervals and tests then resample documents. A corpus
    that is read from WMT's XML or SGML, or from sacreBLEU, brings its own.
    """
    clean_reference: Reading | None = None
    """What to score the clean source's translation against, if `target` does not fit it."""
    noise_rates: list[Share] = Field(default=[], max_length=10)
    """For a `noise-rates` table: the shares of words that get synthetic noise."""
    stress: StressOfATest | None = None
    """For a `stress` table: the rates of noise, and how many lines get it."""
    guided: Annotated[list[SystemName], Names("system")] = Field(default=[])
    """Systems whose options were chosen by their scores on this text. Tables mark them."""
