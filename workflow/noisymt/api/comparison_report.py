"""What `compare` says of its results, and the folder that it writes."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

from langcodes import Language

from noisymt.api.request import Gathered
from noisymt.core.background import in_background
from noisymt.evaluation.evaluate import evaluate
from noisymt.evaluation.identifying import main_language
from noisymt.evaluation.results import SHEETS, Results
from noisymt.evaluation.test_set import TestSet
from noisymt.report.commands import Command
from noisymt.report.comparison import findings, gaps, noisiness
from noisymt.report.comparison.cells import findings_note
from noisymt.report.comparison.glossary import glossary
from noisymt.report.comparison.method import method
from noisymt.report.comparison.provenance import provenance
from noisymt.report.comparison.sentences import browser, described
from noisymt.report.comparison.topics import (
    DROP_CAUSES,
    DROPS,
    FLAGS,
    LABELS,
    LEADS,
    NOISINESS,
    RANKING,
    Topic,
)
from noisymt.report.folder import replacing, saved_block, write_report
from noisymt.report.formats import write_tsv
from noisymt.report.page import (
    METHOD,
    SENTENCES,
    Block,
    Finding,
    Heading,
    Importance,
    most_important,
)
from noisymt.report.table import anchor_of
from noisymt.report.wording import capitalised, listed

_FINDINGS: list[tuple[Callable[[Results], Iterator[str]], Topic, Importance]] = [
    (findings.faults, RANKING, Importance.FAULT),
    (findings.best, RANKING, Importance.WINNER),
    (findings.robustness, DROPS, Importance.ROBUSTNESS),
    (noisiness.without_drops, NOISINESS, Importance.KIND_OF_NOISE),
    (gaps.decisive_lines, LEADS, Importance.DECISIVE_LINE),
    (findings.outliers, FLAGS, Importance.FAILURE),
    (findings.costliest, LABELS, Importance.KIND_OF_NOISE),
    (findings.typography, RANKING, Importance.TYPOGRAPHY),
    (findings.disagreement, RANKING, Importance.DISAGREEMENT),
]


def evaluated(gathered: Gathered) -> Results:
    results = evaluate(gathered.test_set).without_details(gathered.withheld)
    if gathered.is_blind:
        results = replace(results.without_details(range(results.facts.lines)), is_blind=True)
    return _with_findings(results)


def findings_of(results: Results) -> list[Finding]:
    """Each names the test."""
    return [
        Finding.of(text, anchor_of(topic.name), importance=importance)
        for find, topic, importance in _FINDINGS
        for text in find(results)
    ]


def _with_findings(results: Results) -> Results:
    said: list[Finding] = []
    for finding in most_important(findings_of(results)):
        # Only the first names the test.
        text = finding.removeprefix(f"On {results.test}, ") if said else finding
        is_a_name = text.startswith(tuple(results.systems))
        said.append(finding.reworded(text if is_a_name else capitalised(text)))
    flagged = f"{results.noisy_flags['line'].nunique():,} of the {results.facts.lines:,} lines"
    nothing = Finding(f"On {results.test}, a failure was found on {flagged}.")
    return replace(results, findings=said or [nothing])


def write(results: Results, gathered: Gathered, out: Path, command: Command) -> None:
    with replacing(out) as folder:
        write_page(results, gathered, folder, command)
        for name in SHEETS:
            write_tsv(getattr(results, name), folder / f"{name}.tsv")


def write_page(results: Results, gathered: Gathered, folder: Path, command: Command) -> None:
    """With its findings, tables and figures."""
    test_set, credit, count = gathered.test_set, gathered.credit, len(results.systems)
    subject = f"{count} {'systems' if count > 1 else 'system'} on {results.facts.lines:,} lines"
    heading = Heading(
        results.test,
        ", ".join(filter(None, [languages_of(test_set), subject])),
        "This test is blind, so its sentences are left out." if results.is_blind else "",
        findings_note([results]),
        glossary=glossary([results]),
        systems=introductions(results, gathered),
    )

    def block(topic: Topic) -> Block:
        table, plots = replace(topic.table(results), name=topic.name), topic.figures(results)
        return saved_block(folder, topic.section, table, plots, topic.lead)

    in_parallel = in_background(lambda: [*map(block, (LABELS, NOISINESS, DROP_CAUSES))])
    blocks = [*map(block, (RANKING, DROPS, LEADS))]
    rest = [
        block(FLAGS),
        Block(METHOD, method([results], {results.test: credit})),
        provenance(command, test_set, gathered.files, credit),
        _sentences(gathered, results),
    ]
    write_report(folder, heading, results.findings, [*blocks, *in_parallel(), *rest])


def languages_of(test_set: TestSet) -> str:
    codes = [main_language(test_set.source), test_set.language]
    source, target = (Language.get(code).display_name() if code else "" for code in codes)
    return f"{source} to {target}" if source and target else f"into {target}" if target else ""


def introductions(results: Results, gathered: Gathered) -> dict[str, str]:
    """All that is known of a system is where its output came from."""
    files = gathered.output_files
    by_system = {s: [files.get(run, "") for run in results.facts.runs[s]] for s in results.systems}
    return {s: f"Its output is {listed(names)}." for s, names in by_system.items() if all(names)}


def _sentences(gathered: Gathered, results: Results) -> Block:
    shown, secret = gathered.test_set, gathered.withheld
    tests = [] if results.is_blind else [described(shown, results, withheld=secret)]
    notes = [f"{len(secret):,} lines that share text with a blind test are left out."]
    return Block(SENTENCES, browser(tests, results.seeds, notes if secret else []))
