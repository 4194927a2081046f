"""One test's texts, and its systems' outputs, in memory."""

from dataclasses import dataclass, field
from typing import NamedTuple

from noisymt.text.languages import Tokeniser

Text = list[str]
MOST_LABELS = 200


class LineScores(NamedTuple):
    """A metric that is the mean of one number for each line, by system."""

    noisy: dict[str, list[float]]
    clean: dict[str, list[float]]
    origin: str = "imported"  # How its signature begins.
    lower_is_better: bool = False


@dataclass(frozen=True)
class Material:
    """Every text has the same number of lines. A system may lack a clean output."""

    test: str
    source: Text
    references: list[Text]
    outputs: dict[str, Text]
    clean_source: Text | None = None
    clean_outputs: dict[str, Text] = field(default_factory=dict)
    labels: Text | None = None  # Each line's, between commas.
    clean_references: list[Text] = field(default_factory=list)  # If the others do not fit.
    line_scores: dict[str, LineScores] = field(default_factory=dict)
    tokeniser: Tokeniser = "13a"
    language: str = ""  # The code of the outputs' language, if that is known.

    def side(self, is_clean: bool) -> tuple[Text, dict[str, Text], list[Text]]:
        """The source, the outputs and the references of the noisy or the clean text."""
        if not is_clean:
            return self.source, self.outputs, self.references
        references = self.clean_references or self.references
        return self.clean_source or self.source, self.clean_outputs, references

    def others(self, at: int, system: str) -> list[str]:
        return [
            text[at] for own, text in self.outputs.items() if own != system and text[at].strip()
        ]
