"""How near each normaliser comes to a test's corrected source, beside two baselines."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from itertools import chain, combinations, starmap
from pathlib import Path
from typing import Annotated, Literal, cast

from pydantic import Field

from noisymt.core.lines import digest, read_json
from noisymt.core.settings import Name, Names, SystemName
from noisymt.corpora.steps import sentences
from noisymt.evaluation.baselines import LEAVE_AS_IS, MOST_FREQUENT, MostFrequent, aligned_forms
from noisymt.evaluation.counting import by_system
from noisymt.evaluation.counts import Key
from noisymt.evaluation.evaluate import score_rows
from noisymt.evaluation.results import Facts, Results, Rows
from noisymt.evaluation.significance import LEVEL, TestFamily, paired_tests
from noisymt.evaluation.storage import read_results
from noisymt.experiment.analyses import (
    Analysis,
    Call,
    ExperimentResults,
    Lines,
    Stored,
    View,
)
from noisymt.experiment.analyses.gathering import test_set_call
from noisymt.experiment.analyses.overlap import overlap
from noisymt.experiment.analyses.tables import Marks
from noisymt.experiment.analyses.texts import column_of
from noisymt.experiment.study import Study
from noisymt.metrics import Statistics, count_all
from noisymt.metrics.normalisation import WORD_MEASURES, ErrorReduction, every_measure
from noisymt.report import Entry, Number, Table
from noisymt.report.comparison import cells
from noisymt.report.comparison.method import cite
from noisymt.report.page import NOISE
from noisymt.report.wording import listed
from noisymt.systems.base import NORMALISING

MAIN = ErrorReduction.name


def rank_normalisers(
    read_test_set: Call,
    clean: Lines,
    training: list[list[Lines]],
    seen: dict[str, list[Iterable[int]]],
    purpose: str,
) -> Results:
    """`training` has each corpus's noisy and clean text, and `seen` each run's overlaps."""
    test_set = read_test_set()
    test, source, outputs = test_set.name, test_set.source, dict(test_set.outputs)
    if pairs := [pair for texts in training for pair in zip(*texts, strict=True)]:
        outputs[MOST_FREQUENT] = [*map(MostFrequent(aligned_forms(pairs)).line, source)]
        learnt = set().union(*starmap(_sentences, pairs))
        posts = map(_sentences, source, clean)
        seen = seen | {MOST_FREQUENT: [[at for at, post in enumerate(posts) if post & learnt]]}
    outputs[LEAVE_AS_IS] = source
    counted = count_all([ErrorReduction()], [*outputs.values()], [clean], source)
    by_run = {run: every_measure(of[MAIN]) for run, of in zip(outputs, counted, strict=True)}
    for run, lines in seen.items():
        by_run[run] |= cast(dict[str, Statistics], overlap(source, lines))
    runs = replace(test_set, outputs=outputs).runs
    counts = by_system(by_run, runs, test_set.documents_to_resample())
    order = sorted(runs, key=lambda name: -counts.values(Key(name, MAIN)).mean())
    families = [TestFamily(purpose, test, m, [*combinations(order, 2)]) for m in WORD_MEASURES]
    scores = list(score_rows(counts, test, runs, test_set.subsets))
    rows = Rows(scores, list(paired_tests(counts, families, test_set.origins)))
    return Results(Facts(test, runs, len(source), ranked=list(runs)), counts, rows)


def _sentences(noisy: str, clean: str) -> set[tuple[bool, str]]:
    return sentences({"noisy": noisy, "clean": clean})


def _has_filled_clean(study: Study, name: str) -> bool:
    corpus = study.corpora[name]
    is_filled = corpus.fill and corpus.fill.column == "clean"
    return bool(is_filled) or any(_has_filled_clean(study, part) for part in corpus.parts())


def _unfit(study: Study, corpus: str) -> str | None:
    """Why it is not a set of corrected posts."""
    if not {"clean", "noisy"} <= study.columns(corpus):
        return f"'{corpus}' needs both a `clean` and a `noisy` column."
    if _has_filled_clean(study, corpus):
        return f"a system wrote the `clean` column of '{corpus}', so it is no reference."
    return None


class NormalisationTable(Analysis):
    section = NOISE

    kind: Literal["normalisation"]
    """Each normaliser's error reduction rate, precision, recall and accuracy."""
    title: str
    """The table's title."""
    systems: Annotated[list[SystemName], Names(NORMALISING)] = Field(default=[])
    """The normalisers to show. By default, all."""
    tests: Annotated[list[Name], Names("test")] = Field(default=[])
    """The tests to show. By default, all that are not blind and have a `noisy` column and a `clean`
    one that no system wrote.
    """
    train: Annotated[Name | None, Names("corpus")] = None
    """The corrected posts that give each word's most frequent replacement. By default, those that
    the normalisers learn from.
    """

    def _normalisers(self, study: Study) -> list[str]:
        every = [name for name, system in study.systems.items() if system.normalises]
        usual = [name for name in every if study.seed_of(name) == study.seed]
        return list(dict.fromkeys(self.systems or usual))

    def _tests(self, study: Study) -> list[str]:
        return self.tests or [test for test in study.open_tests() if not _unfit(study, test)]

    def _training(self, study: Study) -> list[str]:
        learnt = {
            c for name in self._normalisers(study) for c in study.system(name).named("corpus")
        }
        return [self.train] if self.train else [c for c in sorted(learnt) if not _unfit(study, c)]

    def validation_errors(self, key: str, view: View) -> Iterator[str]:
        study = view.study
        if not self._normalisers(study):
            yield f"{key}: no system is a normaliser; declare one, with `kind: normaliser`."
        for name in {LEAVE_AS_IS, MOST_FREQUENT} & study.systems.keys():
            yield f"systems.{name}: {key} gives this name to a baseline; choose another."
        if not self._tests(study):
            yield f"{key}: no test has a `noisy` column and a `clean` one that no system wrote."
        yield from (f"{key}.tests: {why}" for test in self.tests if (why := _unfit(study, test)))
        if self.train and (why := _unfit(study, self.train)):
            yield f"{key}.train: {why}"
        if self.train in self._tests(study):
            yield f"{key}.train: '{self.train}' is a test; name other posts than you test on."

    def own_systems(self, view: View) -> list[str]:
        """A goal builds only the normalisers of its own systems."""
        used = {name for system in view.systems for name in view.study.cascade(system)}
        return [n for n in self._normalisers(view.study) if n in used or not view.reports.prefix]

    def _purpose(self, view: View) -> str:
        return f"tables.{view.name_of(self)}"

    def _jobs(self, view: View) -> Iterator[tuple[str, Path, Call]]:
        study, layout = view.study, view.layout
        runs = {name: study.replicas(name) for name in self.own_systems(view)}
        training: list[list[Lines]] = [
            [column_of(layout.corpus(corpus), column) for column in ("noisy", "clean")]
            for corpus in self._training(study)
        ]
        for test in filter(view.tests.__contains__, self._tests(study) if runs else []):
            seen: dict[str, list[Iterable[int]]] = {
                run: [Stored(layout.overlap(c, test), read_json) for c in study.seen_by(run)]
                for run in chain(*runs.values())
                if study.seen_by(run)
            }
            texts = (
                test_set_call(study, layout, test, runs),
                column_of(layout.corpus(test), "clean"),
            )
            file = layout.measurement(f"{test}+{view.name_of(self)}-{digest([*runs])[:6]}")
            yield test, file, partial(rank_normalisers, *texts, training, seen, self._purpose(view))

    def rankings(self, view: View) -> dict[Path, Call]:
        return {file: call for _, file, call in self._jobs(view)}

    def reads(self, view: View) -> list[Path]:
        return [view.reports.results, *self.rankings(view)]

    def _ranked(self, results: ExperimentResults) -> dict[str, Results]:
        jobs = self._jobs(results.view)
        return {test: read_results(file) for test, file, _ in jobs if file in results.files}

    def table(self, results: ExperimentResults) -> Table:
        study, ranked, marks = results.study, self._ranked(results), Marks(results)
        normalisers, training = self._normalisers(study), self._training(study)
        names = [*normalisers, *([MOST_FREQUENT] if training else []), LEAVE_AS_IS]

        def entry(name: str, test: str, measure: str) -> Entry:
            if test not in ranked or name not in ranked[test].facts.runs:
                return results.missing
            best = ranked[test].leaders(MAIN, names, self._purpose(results.view))
            shown = cells.entry(
                ranked[test], name, measure, is_bold=measure == MAIN and name in best
            )
            if measure != MAIN or name == LEAVE_AS_IS or not isinstance(shown, Number):
                return shown
            if name == MOST_FREQUENT:
                seen = ranked[test].ranking("overlap", [name])[name]
                return replace(shown, marks=marks.of_overlap(seen, name, test))
            return marks.marked(shown, name, test)

        header = ["normaliser", "test", *(measure.label for measure in WORD_MEASURES.values())]
        table = Table(self.title, header, [], text_columns=2)
        for test in self._tests(study):
            for name in names:
                entries = (entry(name, test, measure) for measure in WORD_MEASURES)
                table.rows.append([name, study.label(test), *entries])
        baseline = (
            f"{MOST_FREQUENT} gives each word its commonest form in {listed(training)}."
            if training
            else "For a row of each word's most frequent replacement, give this table a `train`."
        )
        seeds = max((of_test.seeds for of_test in ranked.values()), default=1)
        table.notes += [
            " ".join(measure.meaning for measure in WORD_MEASURES.values()),
            "A word is wrong if the clean source changes it. Case counts, and the shape of a quote "
            "or a dash does not. The marks after a word count as a word, and so does one that is "
            f"added. {baseline} {cells.interval_note(seeds)}",
            "Bold marks a test's best error reduction, and those not significantly behind it (p < "
            "0.05, Holm-corrected over every pair on the test).",
            *map(cells.size_note, ranked.values()),
            *marks.notes(),
        ]
        return table

    def findings(self, results: ExperimentResults) -> Iterator[str]:
        marks = Marks(results)
        for test, ranked in self._ranked(results).items():
            for best in list(ranked.ranking(MAIN, self.own_systems(results.view)))[:1]:
                rate = marks.marked(cells.entry(ranked, best, MAIN), best, test)
                text = (
                    f"On {results.study.label(test)}, {best} has an error reduction rate of {rate}"
                )
                baseline = cells.entry(ranked, MOST_FREQUENT, MAIN)
                tested = ranked.paired_test(best, MOST_FREQUENT, MAIN, self._purpose(results.view))
                if tested and isinstance(baseline, Number):
                    side = "above" if tested.difference > 0 else "below"
                    verdict = "significantly" if tested.p_holm < LEVEL else "not significantly"
                    text += (
                        f", which is {verdict} {side} the {baseline.figure} of each word's most "
                        "frequent replacement"
                    )
                yield f"{text}."

    def method(self, view: View) -> Iterator[str]:
        yield (
            f"We score a normaliser by its error reduction rate{cite('vandergoot2019monoise')}, "
            "after aligning its output and the corrected source with the noisy one."
        )
