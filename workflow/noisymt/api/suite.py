"""Several tests in one report: a folder with a folder for each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from urllib.parse import quote

import pandas as pd

from noisymt.api.comparison_report import evaluated, findings_of, languages_of, write_page
from noisymt.api.request import Gathered, Request, gather
from noisymt.core.progress import logger
from noisymt.corpora.named import as_name, catalogue, name_and_rows
from noisymt.evaluation.blind import lines_sharing
from noisymt.evaluation.counts import CLEAN, DROP
from noisymt.evaluation.means import Mean, Summary, means, summary_of
from noisymt.evaluation.results import SHEETS, Results, Rows, sheet_of
from noisymt.report import Table, folder, render
from noisymt.report.commands import Command
from noisymt.report.comparison.cells import findings_note
from noisymt.report.comparison.glossary import glossary
from noisymt.report.comparison.main_table import main_table, metrics_of, over_all_tests
from noisymt.report.comparison.method import method
from noisymt.report.formats import write_tsv
from noisymt.report.page import (
    METHOD,
    NOISE,
    SCORES,
    Block,
    Finding,
    Heading,
    Importance,
    Section,
    most_important,
)
from noisymt.report.provenance import command_block, files_table, versions, versions_table
from noisymt.report.table import anchor_of
from noisymt.report.wording import listed

TESTS = Section(15, "tests", "Tests")


@dataclass(frozen=True)
class Suite:
    """Its DataFrames have every test's rows. `ranks` and `significance` have the means' too."""

    tests: list[Results] = field(repr=False)  # With no statistics but those of lines' scores.
    means: list[Mean] = field(repr=False)
    findings: list[Finding]

    def _repr_html_(self) -> str:
        return render("notebook.html", title="Suite", findings=self.findings, tables=self.tables)

    def sheet(self, name: str) -> pd.DataFrame:
        of_means = (Rows(significance=m.significance, ranks=m.ranks) for m in self.means)
        return sheet_of(name, self.tests, *of_means)

    scores = property(lambda self: self.sheet("scores"))
    significance = property(lambda self: self.sheet("significance"))
    robustness = property(lambda self: self.sheet("robustness"))
    flags = property(lambda self: self.sheet("flags"))
    ranks = property(lambda self: self.sheet("ranks"))
    gaps = property(lambda self: self.sheet("gaps"))

    @cached_property
    def tables(self) -> list[Table]:
        """One for each metric and each drop."""
        return [
            replace(main_table(self.tests, self.means, metric), name=f"main-{metric}")
            for metric in metrics_of(self.tests)
        ]


@dataclass(frozen=True)
class _Done:
    """All that is kept of a test, so that memory follows the largest one."""

    summary: Summary
    findings: list[Finding]
    languages: str
    credit: str
    files: list[Path]


def compare_suite(
    name: str, requests: Sequence[Request], out: Path | None, command: Command
) -> Suite:
    if not out:
        return _suite([_done(gathered, None, None, command) for gathered in _gathered(requests)])
    folder.check(out)
    with folder.replacing(out) as new:
        done = [_done(gathered, out, new, command) for gathered in _gathered(requests)]
        _write(name, suite := _suite(done), done, new, command)
    return suite


def _gathered(requests: Sequence[Request]) -> Iterator[Gathered]:
    """One at a time. Blind tests come first, as their sentences must stay out of other pages."""
    secret: list[str] = []
    for request in sorted(requests, key=lambda request: not _blind(request)):
        logger.info("Comparing on %s.", request.name)
        test_set = (gathered := gather(request)).test_set
        texts = [test_set.source, *test_set.references, *filter(None, [test_set.clean_source])]
        if _blind(request):
            secret += [line for text in texts for line in text]
            yield gathered._replace(is_blind=True)
        else:
            yield gathered._replace(withheld=lines_sharing(zip(*texts, strict=True), secret))


def _blind(request: Request) -> bool:
    """By its name, even if its folder has texts of its own."""
    test = catalogue().tests.get(name_and_rows(as_name(request.name or ""))[0])
    return bool(test and test.blind)


def _done(gathered: Gathered, out: Path | None, new: Path | None, command: Command) -> _Done:
    results = evaluated(gathered)
    if out and new:
        folder.check(out, gathered.files)
        write_page(results, gathered, new / "tests" / results.test, command)
    findings = [_from_afar(finding, results.test) for finding in findings_of(results)]
    of_lines = results.counts.where(
        lambda k: k.metric.removesuffix(CLEAN) in results.facts.line_metrics
    )
    slim = replace(results, counts=of_lines)
    summary = summary_of(results)._replace(results=slim)
    return _Done(
        summary, findings, languages_of(gathered.test_set), gathered.credit, gathered.files
    )


def _introduced(system: str, tests: Sequence[Results]) -> str:
    names = [results.test for results in tests if system in results.systems]
    return f"It has outputs for {'every test' if len(names) == len(tests) else listed(names)}."


def _page_of(test: str) -> str:
    return f"tests/{quote(test)}/report.html"


def _from_afar(finding: Finding, test: str) -> Finding:
    """With links that lead from the suite's page to the test's."""
    table, sentences = f"{_page_of(test)}#{finding.table}", finding.sentences
    return Finding.of(
        str(finding), table, sentences and _page_of(test) + sentences, finding.importance
    )


def _suite(done: Sequence[_Done]) -> Suite:
    tests, averaged = [test.summary.results for test in done], means([t.summary for t in done])
    findings = [*_of_means(tests, averaged), *(f for test in done for f in test.findings)]
    return Suite(tests, averaged, most_important(findings))


def _of_means(tests: list[Results], averaged: list[Mean]) -> Iterator[Finding]:
    metrics = metrics_of(tests)
    drops = [metric for metric in metrics if metric.endswith(DROP)]
    for chosen, importance in [(metrics, Importance.MEAN), (drops, Importance.MEAN_DROP)]:
        for metric in chosen[:1]:
            for text in over_all_tests(tests, averaged, metric):
                yield Finding.of(text, anchor_of(f"main-{metric}"), importance=importance)


def _write(name: str, suite: Suite, done: Sequence[_Done], new: Path, command: Command) -> None:
    for sheet in SHEETS:
        write_tsv(suite.sheet(sheet), new / f"{sheet}.tsv")
    tests = suite.tests
    blocks = [
        folder.saved_block(new, NOISE if table.name.endswith(DROP) else SCORES, table, [], lead=0)
        for table in suite.tables
    ]
    credits = {test.summary.results.test: test.credit for test in done}
    rows = [
        (_page_of(t.summary.results.test), t.summary.results, t.languages, t.credit) for t in done
    ]
    blocks += [
        Block(TESTS, render("tests.html", tests=rows)),
        Block(METHOD, method(tests, credits)),
    ]
    files = files_table(file for test in done for file in test.files)
    blocks.append(command_block(command, [files, versions_table(versions())]))
    systems = {system: _introduced(system, tests) for test in tests for system in test.systems}
    heading = Heading(
        name,
        f"{len(systems):,} {'systems' if len(systems) > 1 else 'system'} on {len(tests):,} "
        f"{'tests' if len(tests) > 1 else 'test'}",
        note=findings_note(tests),
        glossary=glossary(tests),
        systems=systems,
    )
    folder.write_report(new, heading, suite.findings, blocks)
