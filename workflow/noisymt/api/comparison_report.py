"""What `compare` says of its results, and the folder that it writes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from noisymt.api.request import Gathered
from noisymt.core.background import in_background
from noisymt.evaluation.evaluate import evaluate
from noisymt.evaluation.results import SHEETS, Results
from noisymt.evaluation.test_set import TestSet
from noisymt.report.commands import Command
from noisymt.report.comparison import findings
from noisymt.report.comparison.cells import interval_note
from noisymt.report.comparison.method import method
from noisymt.report.comparison.provenance import provenance
from noisymt.report.comparison.sentences import browser, described
from noisymt.report.comparison.topics import DROPS, FLAGS, LABELS, RANKING, Topic
from noisymt.report.folder import replacing, saved_block, write_report
from noisymt.report.formats import write_tsv
from noisymt.report.page import METHOD, SENTENCES, Block, Finding, Heading
from noisymt.report.table import anchor_of
from noisymt.report.wording import capitalised

_FINDINGS: list[tuple[Callable[[Results], Iterator[str]], Topic]] = [
    (findings.faults, RANKING),
    (findings.best, RANKING),
    (findings.robustness, DROPS),
    (findings.costliest, LABELS),
    (findings.outliers, FLAGS),
    (findings.disagreement, RANKING),
    (findings.typography, RANKING),
]


def evaluated(gathered: Gathered) -> Results:
    results = evaluate(gathered.test_set)
    if gathered.is_blind:
        results = replace(results.without_details(range(results.facts.lines)), is_blind=True)
    return _with_findings(results)


def _with_findings(results: Results) -> Results:
    said: list[Finding] = []
    for find, topic in _FINDINGS:
        for finding in (Finding.of(text, anchor_of(topic.name)) for text in find(results)):
            # Only the first names the test.
            text = finding.removeprefix(f"On {results.test}, ") if said else finding
            text = text if text.startswith(tuple(results.systems)) else capitalised(text)
            said.append(Finding.of(text, finding.table, finding.sentences))
    flagged = f"{results.noisy_flags['line'].nunique():,} of the {results.facts.lines:,} lines"
    nothing = Finding(f"On {results.test}, a failure was found on {flagged}.")
    return replace(results, findings=said or [nothing])


def write(results: Results, gathered: Gathered, out: Path, command: Command) -> None:
    test_set, credit, count = gathered.test_set, gathered.credit, len(results.systems)
    heading = Heading(
        results.test,
        f"{count} {'systems' if count > 1 else 'system'} on {results.facts.lines:,} lines",
        "This test is blind, so its sentences are left out." if results.is_blind else "",
        interval_note(results.seeds) if results.has_intervals else "",
    )
    with replacing(out) as folder:

        def block(topic: Topic) -> Block:
            table, plots = replace(topic.table(results), name=topic.name), topic.figures(results)
            return saved_block(folder, topic.section, table, plots, topic.lead)

        labels = in_background(block, LABELS)  # Its map takes longest to draw.
        for name in SHEETS:
            write_tsv(getattr(results, name), folder / f"{name}.tsv")
        blocks = [
            *map(block, (RANKING, DROPS, FLAGS)),
            Block(METHOD, method([results], {results.test: credit})),
            provenance(command, test_set, gathered.files, credit),
            _sentences(test_set, results),
            labels(),
        ]
        write_report(folder, heading, results.findings, blocks)


def _sentences(test_set: TestSet, results: Results) -> Block:
    tests = [] if results.is_blind else [described(test_set, results)]
    return Block(SENTENCES, browser(tests, results.seeds))
