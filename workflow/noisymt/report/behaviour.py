"""Tables of how systems fail: by dropping, by repeating, by losing spans, by unknown tokens."""

from statistics import fmean

from noisymt.metrics import spans
from noisymt.metrics.failures import SHORTENED_BELOW, UNTRANSLATED_FROM
from noisymt.metrics.scores import DELETED, KEPT
from noisymt.report.findings import Findings
from noisymt.report.scores import METRIC_NAMES
from noisymt.report.table import NONE, Table
from noisymt.systems.unknowns import OUTCOMES


def failure_table(findings: Findings) -> Table:
    table = _of_systems("Dropping and runaway repetition", findings.systems, findings)
    for metric in ("shortened", "runaway", "untranslated", "length-ratio"):
        spec = ".2f" if metric == "length-ratio" else ".1f"
        for test in findings.tests if metric == "runaway" else findings.tests_with_references:
            cells = [findings.cell(system, test, metric, spec) for system in findings.systems]
            table.add_column(METRIC_NAMES[metric], findings.label(test), cells)
    table.notes.append(
        f"Shortened: the output has under {SHORTENED_BELOW:.0%} of the reference's tokens. "
        "Runaway: it repeats a word or phrase at least three times in a row, and twice more than "
        "the source repeats any; or characters at least ten times, and over twice as often as the "
        f"source. Untranslated: at least {UNTRANSLATED_FROM:.0%} of its words are the source's, "
        "and under half of the reference's are. The length ratio is of all output tokens to all "
        "reference tokens."
    )
    return table


def span_table(findings: Findings) -> Table:
    title = "The share of links, handles, hashtags, emoji and numbers that survive"
    table = _of_systems(title, findings.systems, findings)
    table.rows.append(["how many the source has"])
    for kind in spans.KINDS:
        for test in findings.tests:
            if total := findings.scores[findings.systems_on(test)[0], test][kind].value:
                cells = [findings.cell(s, test, f"{kind}-kept", ".0f") for s in findings.systems]
                table.add_column(f"% of {kind}", findings.label(test), [*cells, f"{total:,.0f}"])
    table.notes.append(
        "One survives if the output has it, character for character. A number is a run of digits "
        "outside a word; one that is rightly spelt out counts as lost. A test has a column only "
        "for what it holds."
    )
    return table


def unknown_table(findings: Findings) -> Table:
    counted = {system for (system, _), cell in findings.scores.items() if "unknowns" in cell}
    systems = [system for system in findings.systems if system in counted]
    table = _of_systems("Unknown tokens, and what replacing them gained", systems, findings)

    def gain(system: str, test: str, ending: str) -> str:
        after, before = (findings.over_seeds(system, test, "bleu" + e) for e in ("", ending))
        gains = [a.value - b.value for a, b in zip(after, before, strict=True)]
        return f"{fmean(gains):+z.1f}" if gains else findings.missing

    for test in findings.tests:
        cells = [findings.cell(system, test, "unknowns", ",.0f") for system in systems]
        table.add_column("unknown tokens", findings.label(test), cells)
    for group, ending in {"BLEU over keeping them": KEPT, "over deleting them": DELETED}.items():
        for test in findings.tests_with_references:
            table.add_column(group, findings.label(test), [gain(s, test, ending) for s in systems])
    table.notes.append(
        "BLEU counts a kept <unk> as three wrong tokens, so deleting is the harder yardstick. "
        "A system that protects spans or rare words writes each as an unknown token."
    )
    return table


def overlap_table(findings: Findings) -> Table:
    metrics = ["overlap", *(f"unknowns-{outcome}" for outcome in OUTCOMES)]
    rows = [
        [
            system,
            findings.label(test),
            *(f"{cell[metric].value:,.0f}" if metric in cell else NONE for metric in metrics),
        ]
        for (system, test), cell in findings.scores.items()
        if "unknowns" in cell
    ]
    notes = [
        "Overlap counts test lines whose source or reference is in the system's training or "
        "development data. An unknown token takes the source token that it is linked to; or else, "
        "as a fallback, the next one that the system could not read; or else it is dropped."
    ]
    header = ["system", "test", "overlap", *OUTCOMES]
    title = "Overlap with the training data, and how unknown tokens were replaced"
    return Table(title, header, rows, text_columns=2, notes=notes)


def _of_systems(title: str, systems: list[str], findings: Findings) -> Table:
    notes = ["Means over seeds; sd is their spread."] if findings.experiment.seeds > 1 else []
    return Table(title, ["system"], [[system] for system in systems], notes=notes)
