"""Changes to a system's training text, as an experiment declares them."""

from pydantic import Field

from noisymt.settings import Settings, Share


class Augment(Settings):
    placeholders: Share = 0
    """The chance that a pair gets a placeholder, and then another, up to three."""
    noise: Share = 0
    """The share of source words that get noise."""
    subwords: Share = 0
    """The chance that a source piece is split in two."""
    copies: int = Field(default=1, ge=1, le=20)
    """How many copies of each pair to make, each with its own draws. An epoch covers them all."""
