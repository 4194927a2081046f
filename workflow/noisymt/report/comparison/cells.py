"""A score as a table shows it, and the notes that explain it."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from noisymt.evaluation.catalogue import CONSISTENCY
from noisymt.evaluation.counts import DROP
from noisymt.evaluation.flags import FLAGS, LINE_FLAGS
from noisymt.evaluation.resampling import FEWEST_DOCUMENTS
from noisymt.evaluation.results import Results
from noisymt.evaluation.significance import LEVEL, PairedTest
from noisymt.report import NONE, Entry, Number
from noisymt.report.page import Finding, address
from noisymt.report.wording import listed


def entry(
    results: Results,
    system: str,
    metric: str,
    test: str = "",
    style: str = "",
    is_bold: bool = False,
) -> Entry:
    """The mean over seeds, with its interval and the seeds' spread if it has them."""
    if not (row := results.score(system, metric, test)):
        return NONE
    is_drop = metric.endswith(DROP)
    return Number(
        row.value,
        style or results.style(metric),
        margin=math.nan if is_drop else (row.ci_high - row.ci_low) / 2,
        interval=(row.ci_low, row.ci_high) if is_drop else (math.nan, math.nan),
        spread=results.spread(system, metric, test),
        is_bold=is_bold,
    )


def difference_entry(tested: PairedTest | None, style: str = "z.1f") -> Entry:
    """Bold if it is significant."""
    return Number(tested.difference, f"+{style}", is_bold=tested.p_holm < LEVEL) if tested else NONE


def sentences(results: Results, **view: str) -> str:
    """The address of a view of the test's sentences, if the page has them."""
    return "" if results.is_blind else address(results.test, **view)


def bold_note(best: str = "the best") -> str:
    return (
        f"Bold marks {best}, and those not significantly behind it (p < 0.05, Holm-corrected over "
        "every pair in the column). A test that is too small to tell has no bold."
    )


def estimated(heading: str, *tests: Results) -> str:
    """For a figure that rests on the clean source of these tests."""
    return f"estimated {heading}" if any(test.facts.is_estimated for test in tests) else heading


def estimate_notes(*tests: Results) -> list[str]:
    if not (titles := [results.title for results in tests if results.facts.is_estimated]):
        return []
    note = (
        f"The clean source of {listed(titles)} is a normaliser's estimate, so each figure that "
        "rests on it is an estimate too. A drop leaves out the noise that the normaliser missed."
    )
    return [note]


def as_estimate(finding: str, *tests: Results) -> str:
    """For a finding that rests on the clean source of these tests."""
    if not any(results.facts.is_estimated for results in tests):
        return finding
    caution = "This is an estimate, as a normaliser wrote the clean source."
    return Finding.of(finding).reworded(f"{finding} {caution}")


def sample_notes(signatures: str) -> list[str]:
    note = (
        "Where a signature has lines:N, the score is on only N lines. Two systems are tested "
        "on the lines that both have, and a drop is on those that have both scores."
    )
    return [note] if "|lines:" in signatures else []


def size_note(results: Results) -> str:
    note = f"{results.title} has {size_of(results)}"
    if results.rows.faults:
        note = f"Faulty files were scored as they are, so these figures may be wrong. {note}"
    elif broken := list(results.facts.broken_clean):
        note = f"The drop of {listed(broken)} is too small, as a clean output is broken. {note}"
    if not results.has_intervals:
        needed = f"{FEWEST_DOCUMENTS} {units(results)}"
        return f"{note}, and an interval needs {needed}, of which none is most of the test."
    return f"{note}, which are resampled whole." if results.has_documents else f"{note}."


def size_of(results: Results) -> str:
    lines, count = f"{results.facts.lines:,} lines", results.counts.documents.count
    documents = f"{count:,} documents" if count > 1 else "one document"
    size = f"{lines} in {documents}" if results.has_documents else lines
    gaps = results.facts.unreferenced
    return f"{size} ({gaps:,} left out for want of a reference)" if gaps else size


def units(results: Results) -> str:
    """What is resampled."""
    return "documents" if results.has_documents else "lines"


def interval_note(seeds: int) -> str:
    if seeds == 1:
        return "± and brackets give 95% intervals, which cover the test sample only."
    return (
        f"A system with seeds shows the mean of {seeds}, and sd is their standard deviation. "
        "± and brackets give 95% intervals, which cover the test sample and any seeds."
    )


def findings_note(tests: Sequence[Results]) -> str:
    """It says what is missing too."""
    notes = []
    if any(results.has_intervals for results in tests):
        notes.append(interval_note(max(results.seeds for results in tests)))
    if not any(results.drop_metrics or results.ranking(CONSISTENCY) for results in tests):
        notes.append(
            "There are no clean outputs, so what each system loses to noise is not known. To "
            "measure that, have each translate a corrected source too."
        )
    if not any(results.metrics for results in tests):
        notes.append("There is no reference, so no translation is scored or ranked.")
    return " ".join(notes)


class Failure(NamedTuple):
    flag: str
    counts: dict[str, float]  # By system, as a mean over its seeds.
    whole: int  # The lines, or the source's spans of that kind.


def failures(results: Results) -> Iterator[Failure]:
    """Each flag that was raised."""
    raised = results.noisy_flags.groupby(["flag", "system"]).size().to_dict()
    runs = results.facts.runs
    for flag in FLAGS:
        counts = {
            system: sum(raised.get((flag, run), 0) for run in runs[system]) / len(runs[system])
            for system in results.systems
        }
        whole = results.score(results.systems[0], unit_of(flag))
        if whole and any(counts.values()):
            yield Failure(flag, counts, round(whole.value))


def unit_of(flag: str) -> str:
    """What the flag is raised on: lines, or a kind of span."""
    if flag in LINE_FLAGS:
        return "lines"
    return "numbers" if flag == "changed-number" else flag.removeprefix("lost-")
