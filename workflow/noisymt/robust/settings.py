"""The options against noise, as an experiment declares them."""

from typing import Literal

from pydantic import Field, NonNegativeInt

from noisymt.core.settings import Settings, Share
from noisymt.corpora.settings import AddedNoise


class Augment(Settings):
    placeholders: Share = 0
    """The chance that a pair gets a placeholder, and then another, up to three."""
    informal: Share = 0
    """The chance that a source gets the `habits` and `slips` of the slang file."""
    run_on: Share = 0
    """The chance that a short pair follows another, with no stop or capital between them."""
    noise: AddedNoise = 0.0
    """Learnt noise for the source, or the share of its words that get noise by rules."""
    subwords: Share = 0
    """The chance that a source piece is split in two."""
    copies: int = Field(default=1, ge=1, le=20)
    """How many copies of each pair to make, each with its own draws. An epoch covers them all."""


# As a stage's revision, but only for the systems that give a source's case back, so that no other
# system is asked again, or fills a column again.
CASE_REVISION = 2


class NoiseOptions(Settings):
    sentences: bool = False
    """Translates a line sentence by sentence, as `case` and `guards` do. It also cuts where
    two spaces stand for the end of a paragraph.
    """
    spans: bool = False
    """Protects links, handles, hashtags, emoji, emoticons and forum markup."""
    copy_rare: NonNegativeInt = 0
    """Protects words that the lexicon has fewer times than this, and numbers and foreign words.
    0 is off.
    """
    repair: bool = False
    """Repairs the source's spelling."""
    case: bool = False
    """Reads each sentence with edited capitals and one stop."""
    look: Literal["source", "edited"] = "source"
    """With `case`: whether the output gets the source's capitals and closing marks back."""
    guards: bool = False
    """Translates a sentence again, in halves, if its output is too short or runs away."""

    @property
    def is_shielded(self) -> bool:
        return any((self.spans, self.copy_rare, self.repair, self.reads_sentences))

    @property
    def restores_case(self) -> bool:
        return self.case and self.look == "source"

    @property
    def reads_sentences(self) -> bool:
        return self.sentences or self.case or self.guards
