"""Another system's output, given as files, as a kind of system."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal, Self

from pydantic import Field

from noisymt.core.errors import suggest
from noisymt.core.settings import Name, Names, Settings
from noisymt.corpora.settings import Reading
from noisymt.corpora.test_sets import CLEAN
from noisymt.systems.base import Seed, System

if TYPE_CHECKING:
    from noisymt.experiment.study import Study


class ImportedScores(Settings):
    metric: Name
    """The metric's name, which also picks its list from a JSON file."""
    text: str
    """The key of `files` that was scored."""
    source: Annotated[Name, Names("source")]
    """The file, with a number for each line."""


class SeedOutputs(Settings):
    files: dict[str, Reading] = Field(min_length=1)
    """One further seed's outputs, of the same texts as the first seed's."""
    scores: list[ImportedScores] | None = None
    """Their scores, by the same metrics as the first seed's."""

    def scored(self) -> list[tuple[str, str]]:
        return sorted((scores.metric, scores.text) for scores in self.scores or [])


class Translations(System):
    kind: Literal["translations"]
    """Another system's output, with no model. It is scored like any other system."""
    files: dict[str, Reading] = Field(min_length=1)
    """Each output, under the name of the test, or of the test's other text, that it translates."""
    scores: list[ImportedScores] | None = None
    """Scores of those outputs by other metrics, such as COMET."""
    further_seeds: list[SeedOutputs] | None = None
    """If it was trained or sampled several times: an entry for each of `seeds` but the first."""

    def engine_name(self) -> str:
        return "given as files"

    def rule_files(self) -> list[str]:
        return ["translations/rules"]

    def validation_errors(self, key: str, study: "Study") -> Iterator[str]:
        texts = study.texts()
        for text, reading in self.files.items():
            yield from reading.validation_errors(f"{key}.files.{text}", study.sources)
            if text not in texts:
                yield f"{key}.files: there is no text '{text}'; {suggest(text, texts)}"
        for scores in self.scores or []:
            if scores.text not in self.files:
                near = suggest(scores.text, self.files)
                yield f"{key}.scores: '{scores.text}' is not in `files`; {near}"
            if self.imported_metrics(scores.text).count(scores.metric) > 1:
                yield f"{key}.scores: '{scores.metric}' is given twice for {scores.text}."
        if self.has_seeds():
            yield from self._seed_errors(f"{key}.further_seeds", study)

    def _seed_errors(self, key: str, study: "Study") -> Iterator[str]:
        seeds = self._seeds()
        if len(seeds) != study.seeds:
            yield (
                f"{key}: with `files`, that makes {len(seeds)} seeds, but the experiment has "
                f"`seeds: {study.seeds}`; make the two agree."
            )
        first = seeds[0]
        for index, outputs in enumerate(seeds[1:], 1):
            entry = f"{key}, seed {study.seed + index}"
            if outputs.files.keys() != first.files.keys():
                yield f"{entry}: give `files` for the first seed's texts: {', '.join(first.files)}."
            if outputs.scored() != first.scored():
                yield f"{entry}: give `scores` for the same metrics and texts as the first seed."
            for text, reading in outputs.files.items():
                yield from reading.validation_errors(f"{entry}: files.{text}", study.sources)
                if any(reading == earlier.files.get(text) for earlier in seeds[:index]):
                    yield f"{entry}: an earlier seed has the same output of '{text}'; give its own."

    def has_seeds(self) -> bool:
        return bool(self.further_seeds)

    def with_seed(self, seed: Seed) -> Self:
        outputs = self._seeds()[seed.index]
        return self.model_copy(update={"files": outputs.files, "scores": outputs.scores})

    def _seeds(self) -> list[SeedOutputs]:
        return [SeedOutputs(files=self.files, scores=self.scores), *(self.further_seeds or [])]

    def imported_metrics(self, text: str) -> list[str]:
        return [scores.metric for scores in self.scores or [] if scores.text == text]

    def scores_source(self, text: str, metric: str) -> str:
        sources = {(scores.text, scores.metric): scores.source for scores in self.scores or []}
        return sources[text, metric]

    def translates(self, text: str) -> bool:
        return text in self.files

    def given_output(self, text: str) -> Reading | None:
        return self.files.get(text)

    def readings_as_json(self, text: str, study: "Study") -> str:
        return f"[{','.join(reading.as_json() for reading in self._readings(text, study))}]"

    def sources_of(self, text: str, study: "Study") -> list[str]:
        readings = self._readings(text, study)
        return sorted({name for reading in readings for name in reading.named("source")})

    def _readings(self, text: str, study: "Study") -> list[Reading]:
        """The output's, and those of the test that should have the same ids."""
        test = text.removesuffix(CLEAN)
        corpus = study.corpora[study.unfilled(test)] if test in study.tests else None
        of_test = corpus.read.values() if corpus and not corpus.sample else []
        return [self.files[text], *of_test]
