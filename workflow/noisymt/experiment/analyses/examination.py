"""The analyses of `noisymt compare`, in an experiment. One job does them all for each test."""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from pathlib import Path

import pandas as pd

from noisymt.core.errors import InputError
from noisymt.core.lines import digest, read_lines
from noisymt.corpora.test_sets import CLEAN
from noisymt.evaluation import learnt
from noisymt.evaluation.examine import examine
from noisymt.evaluation.frames import Frames
from noisymt.evaluation.line_scores import ERRORS, mistake_in_name, read_scores, require_one_scale
from noisymt.evaluation.material import LineScores, Material
from noisymt.experiment.analyses import Analysis, Call, Lines, Results, Stored, Texts, View
from noisymt.experiment.analyses.records import one_test_a_pair
from noisymt.experiment.analyses.tables import Marks
from noisymt.experiment.study import COPY_SOURCE
from noisymt.report import SCORES, Plot, Table
from noisymt.report.comparison import figures, findings, tables
from noisymt.report.comparison.method import method
from noisymt.report.comparison.sheet import Sheet
from noisymt.report.page import METHOD, NOISE, Finding
from noisymt.report.table import anchor_of
from noisymt.text.language_names import code_of
from noisymt.text.languages import Languages

RANKING = anchor_of("compare.ranking")


def examination(
    test: str,
    texts: Mapping[str, Lines],
    references: Iterable[Lines],
    outputs: list[dict[str, Lines]],
    imported: Mapping[str, list[dict[str, Path]]],
    languages: Languages,
    learnt_metrics: list[str],
) -> pd.DataFrame:
    """`outputs`, and each metric of `imported`, have the noisy side and then the clean one."""
    given = {name: list(lines) for name, lines in texts.items()}
    noisy, clean = ({system: list(lines) for system, lines in side.items()} for side in outputs)
    material = Material(
        test,
        given["source"],
        [*map(list, references)],
        noisy,
        given.get("clean"),
        clean,
        given.get("labels"),
        [given["clean reference"]] if "clean reference" in given else [],
        tokeniser=languages.target_tokeniser,
        language=code_of(languages.target),
    )
    for name, sides in imported.items():
        first, second = ({s: read_scores(file, name) for s, file in own.items()} for own in sides)
        scores = LineScores(first, second, f"imported:{name}", bool(ERRORS.search(name)))
        require_one_scale(name, material.line_scores.setdefault(name, scores))
    material.line_scores.update(learnt.learnt_scores(own, material) for own in learnt_metrics)
    return examine(material).stacked()


def _rivals(view: View) -> dict[str, list[str]]:
    """The systems on each test that is not blind, without those that an ablation adds."""
    systems = [system for system in view.systems if system != COPY_SOURCE]
    tests = [test for test in view.tests if test in view.study.open_tests()]
    rivals = {test: [s for s in systems if view.study.system(s).translates(test)] for test in tests}
    return {test: own for test, own in rivals.items() if own}


def _with_clean_output(view: View, test: str, systems: list[str]) -> list[str]:
    has_twin = test + CLEAN in view.study.texts()
    return [s for s in systems if has_twin and view.study.system(s).translates(test + CLEAN)]


def _call(view: View, test: str, systems: list[str]) -> Call:
    study, layout = view.study, view.layout
    own = {system: Texts(study, layout, system, test) for system in systems}
    first, twinned = own[systems[0]], _with_clean_output(view, test, systems)
    texts = {"source": first.source()} | ({"clean": first.column("clean")} if twinned else {})
    if study.tests[test].labels:
        texts["labels"] = Stored(layout.labels(test), read_lines)
    if twinned and study.tests[test].clean_reference:
        texts["clean reference"] = Stored(layout.clean_reference(test), read_lines)
    outputs = [{s: own[s].output() for s in systems}, {s: own[s].output(CLEAN) for s in twinned}]
    imported: dict[str, list[dict[str, Path]]] = {}
    for side, text in enumerate([test, test + CLEAN]):
        for system in systems:
            for metric in study.system(system).imported_metrics(text):
                imported.setdefault(metric, [{}, {}])[side][system] = layout.imported(
                    system, text, metric
                )
    given = test, texts, first.references(), outputs, imported, study.languages
    metrics = study.metrics if study.metrics and study.references(test) else []
    return partial(examination, *given, learnt_metrics=metrics)


def frames_of(results: Results) -> Frames:
    frames = Frames.unstacked(results.surveyed(Flags()))
    return replace(frames, significance=one_test_a_pair(results.comparisons, frames.significance))


def sheets_of(results: Results) -> list[Sheet]:
    """The tests with noisy text come first."""
    frames, study = frames_of(results), results.study
    tests = sorted(frames.tests["test"], key=lambda test: "noisy" not in study.columns(test))
    return [Sheet(frames, test, study.label(test)) for test in tests]


class Examined(Analysis):
    adds_to_sheets = True

    def surveys(self, view: View) -> dict[str, Call]:
        """Goals with the same systems share a job."""
        return {
            f"{test}+compare-{digest(systems)[:6]}": _call(view, test, systems)
            for test, systems in _rivals(view).items()
        }

    def applies(self, view: View) -> bool:
        return bool(_rivals(view))

    @abstractmethod
    def of_a_test(self, sheet: Sheet) -> Table: ...

    def drawn(self, results: Results, draw: Callable[[Sheet], Iterator[Plot]]) -> Iterator[Plot]:
        for sheet in sheets_of(results):
            yield from (plot._replace(name=f"{plot.name}-{sheet.test}") for plot in draw(sheet))

    def table(self, results: Results) -> Table | None:
        marks, parts = Marks(results), {}
        for sheet in sheets_of(results):
            parts[sheet.title] = part = self.of_a_test(sheet)
            for row in part.rows if part.header[0] == "system" else []:
                row[0] = f"{row[0]}{marks.of(str(row[0]), sheet.test)}"
        if not parts:
            return None
        table = tables.joined(parts)
        table.notes += [
            *marks.notes(),
            *["These figures are the first seed's."] * (results.study.seeds > 1),
        ]
        return table


class FurtherScores(Examined):
    name, section, lead = "compare.ranking", SCORES, 1

    def mistakes(self, key: str, view: View) -> Iterator[str]:
        every = []
        for name, system in view.study.systems.items():
            imported = [m for text in view.study.texts() for m in system.imported_metrics(text)]
            every += imported
            yield from (f"systems.{name}.scores: {m}" for m in map(mistake_in_name, imported) if m)
        for request in view.study.metrics or []:
            if request.partition("=")[0] in every:
                yield f"metrics: scores called {request.partition('=')[0]} are imported too."
            try:
                learnt.check(request, any(map(view.study.references, view.study.tests)))
            except InputError as error:
                yield f"metrics: {error}"

    def of_a_test(self, sheet: Sheet) -> Table:
        return tables.ranking(sheet)

    def figures(self, results: Results) -> Iterator[Plot]:
        return self.drawn(results, figures.ranking_figures)

    def findings(self, results: Results) -> Iterator[str]:
        return (text for sheet in sheets_of(results) for text in findings.out_of_step(sheet))


class Drops(Examined):
    name, section, lead = "compare.drops", NOISE, 2

    def applies(self, view: View) -> bool:
        return any(_with_clean_output(view, *rivals) for rivals in _rivals(view).items())

    def of_a_test(self, sheet: Sheet) -> Table:
        return tables.drops(sheet)

    def figures(self, results: Results) -> Iterator[Plot]:
        return self.drawn(results, figures.drop_figures)

    def findings(self, results: Results) -> Iterator[str]:
        return (text for sheet in sheets_of(results) for text in findings.robustness(sheet))


class LabelCosts(Examined):
    name, section = "compare.labels", NOISE

    def applies(self, view: View) -> bool:
        return Drops().applies(view)

    def of_a_test(self, sheet: Sheet) -> Table:
        return tables.labels(sheet)

    def figures(self, results: Results) -> Iterator[Plot]:
        return self.drawn(results, figures.label_figures)

    def findings(self, results: Results) -> Iterator[str]:
        return (text for sheet in sheets_of(results) for text in findings.costliest(sheet))


class Flags(Examined):
    name = "compare.flags"

    def of_a_test(self, sheet: Sheet) -> Table:
        return tables.flags(sheet)

    def findings(self, results: Results) -> Iterator[str]:
        sheets = sheets_of(results)
        yield from findings.outliers(*sheets)
        yield from (
            Finding.of(t, RANKING) for sheet in sheets for t in findings.disagreement(sheet)
        )


class Method(Analysis):
    section = METHOD

    def reads(self, view: View) -> list[Path]:
        return view.sheet_surveys

    def html(self, results: Results) -> str:
        study, sheets = results.study, sheets_of(results)
        sources = {s.test: study.lineage([("corpus", s.test)], "source") for s in sheets}
        credits = {t: " ".join(study.sources[n].credit for n in own) for t, own in sources.items()}
        return method(sheets, credits)
