"""The kinds of synthetic noise, and how much of each a stress test adds."""

from typing import Annotated, Literal, get_args

from pydantic import Field, field_validator

from noisymt.core.settings import Settings

NoiseName = Literal[
    "typos", "phonetic", "vowels", "accents", "stretching", "case", "spacing", "punctuation",
    "abbreviations", "acronyms", "emoji",
]  # fmt: skip
NOISES: tuple[NoiseName, ...] = get_args(NoiseName)


class Stress(Settings):
    """Copies of some lines, each with one kind of synthetic noise at one rate."""

    rates: list[Annotated[float, Field(gt=0, le=1)]] = Field(
        default=[0.05, 0.15, 0.3], min_length=1, max_length=10
    )
    """The shares of the words to change, as far as a kind of noise can."""
    lines: int = Field(default=200, ge=1, le=10_000)
    """How many random lines to take. They come from the `clean` column, if there is one."""

    @field_validator("rates")
    @classmethod
    def _in_order(cls, rates: list[float]) -> list[float]:
        return sorted(set(rates))
