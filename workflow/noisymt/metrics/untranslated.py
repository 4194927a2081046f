"""The share of outputs that hand the source back."""

from collections.abc import Sequence

from noisymt.metrics import Ratio
from noisymt.text.likeness import words_of

UNTRANSLATED_FROM = 0.8


class Untranslated(Ratio):
    name, label, better, needs_source = "untranslated", "% untranslated", "lower", True
    meaning = (
        f"Untranslated: at least {UNTRANSLATED_FROM:.0%} of the output's words are the source's, "
        "and under half of the reference's are."
    )

    def statistics(self, source: str, output: str, references: Sequence[str]) -> Sequence[float]:
        is_copy = copied_share(source, output) >= UNTRANSLATED_FROM
        return 100 * (is_copy and copied_share(source, references[0]) < 0.5), 1


def copied_share(source: str, text: str) -> float:
    """The share of the text's words that the source has."""
    given, words = set(words_of(source)), words_of(text)
    return sum(word in given for word in words) / max(len(words), 1)
