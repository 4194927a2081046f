"""What a normaliser has to beat: MultiLexNorm's two baselines."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator

from noisymt.metrics.statistics import composed
from noisymt.text.edits import edits, unedited
from noisymt.text.tokens import tokens_of

LEAVE_AS_IS, MOST_FREQUENT = "leave-as-is", "most-frequent-replacement"


class MostFrequent:
    """Gives each word its commonest form in training. Of equals, the first one seen wins."""

    def __init__(self, words_and_forms: Iterable[tuple[str, str]]) -> None:
        counts: dict[str, Counter[str]] = defaultdict(Counter)
        for word, form in words_and_forms:
            counts[composed(word)][form] += 1
        self.forms = {word: forms.most_common(1)[0][0] for word, forms in counts.items()}

    def form(self, word: str) -> str:
        return self.forms.get(composed(word), word)

    def line(self, line: str) -> str:
        return "".join(self.form(text) + self._marks(marks) for text, marks, _ in tokens_of(line))

    def _marks(self, marks: str) -> str:
        written = "".join(marks.split())
        return marks if self.form(written) == written else f"{self.form(written)} "


def aligned_forms(lines: Iterable[tuple[str, ...]]) -> Iterator[tuple[str, str]]:
    """Each word and each run of marks with its form, from noisy and corrected lines."""
    for noisy, clean in lines:
        if clean.strip():
            for written, right in zip(unedited(noisy), edits(noisy, clean), strict=True):
                pairs = (written.form, right.form), (written.marks, right.marks)
                yield from (pair for pair in pairs if pair[0])
