"""Another system's output, given as files, as a kind of system."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from noisymt.core.errors import suggest
from noisymt.core.settings import Name, Names, Settings
from noisymt.corpora.settings import Reading, source_column
from noisymt.corpora.test_sets import CLEAN
from noisymt.systems.base import System

if TYPE_CHECKING:
    from noisymt.experiment.study import Study


class ImportedScores(Settings):
    metric: Name
    """The metric's name, which also picks its list from a JSON file."""
    text: str
    """The key of `files` that was scored."""
    source: Annotated[Name, Names("source")]
    """The file, with a number for each line."""


class Translations(System):
    kind: Literal["translations"]
    """Another system's output, with no model. It is scored like any other system."""
    files: dict[str, Reading] = Field(min_length=1)
    """Each output, under the name of the test, or of the test's other text, that it translates."""
    scores: list[ImportedScores] | None = None
    """Scores of those outputs by other metrics, such as COMET."""

    def engine_name(self) -> str:
        return "given as files"

    def rule_files(self) -> list[str]:
        return ["translations/rules"]

    def mistakes(self, key: str, study: "Study") -> Iterator[str]:
        texts = study.texts()
        for text, reading in self.files.items():
            yield from reading.mistakes(f"{key}.files.{text}", study.sources)
            if text not in texts:
                yield f"{key}.files: there is no text '{text}'; {suggest(text, texts)}"
        for own in self.scores or []:
            if own.text not in self.files:
                near = suggest(own.text, self.files)
                yield f"{key}.scores: '{own.text}' is not in `files`; {near}"
            if self.imported_metrics(own.text).count(own.metric) > 1:
                yield f"{key}.scores: '{own.metric}' is given twice for {own.text}."

    def imported_metrics(self, text: str) -> list[str]:
        return [own.metric for own in self.scores or [] if own.text == text]

    def scores_source(self, text: str, metric: str) -> str:
        return {(own.text, own.metric): own.source for own in self.scores or []}[text, metric]

    def translates(self, text: str) -> bool:
        return text in self.files

    def readings_as_json(self, text: str, study: "Study") -> str:
        return f"[{','.join(reading.as_json() for reading in self._readings(text, study))}]"

    def sources_of(self, text: str, study: "Study") -> list[str]:
        return sorted({name for own in self._readings(text, study) for name in own.named("source")})

    def _readings(self, text: str, study: "Study") -> list[Reading]:
        """The output's, and the source's if the two should have the same ids."""
        corpus = study.corpora.get(text.removesuffix(CLEAN))
        source = corpus and not corpus.sample and corpus.read.get(source_column(corpus.read))
        return [self.files[text], source] if source else [self.files[text]]
