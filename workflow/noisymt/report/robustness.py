"""Tables of what noise does to each system."""

from noisymt.experiment.analysis import CLEAN, NOISED, VARIANTS
from noisymt.experiment.tables import NoiseKindsTable, NoiseRatesTable, NoiseRatioTable
from noisymt.metrics.robustness import AT_RATE, COST, FEWEST_GROUPS, GROUPS, NOISE_RATIO, ROWS
from noisymt.metrics.scores import Score
from noisymt.report.findings import Findings
from noisymt.report.published import add_published
from noisymt.report.scores import margin_note
from noisymt.report.table import NONE, Table


def noise_ratio_table(spec: NoiseRatioTable, findings: Findings) -> Table:
    systems, tests = findings.experiment.layout(spec)
    table = Table(spec.title, ["system"], [[system] for system in systems])
    for test in tests:
        cells = [
            findings.cell(system, test, NOISE_RATIO, ".2f")
            if findings.experiment.translates(system, test + CLEAN)
            else NONE
            for system in systems
        ]
        table.add_column("noise ratio", findings.label(test), cells, main=True)
    table.notes.append(
        "100 less the BLEU of the noisy text's translation against the corrected text's, over 100 "
        "less the BLEU of the noisy text against the corrected. Above 1, a system amplifies noise. "
        "A system that ignores its input also scores low, so read this beside its BLEU."
    )
    if spec.published:
        columns = {test: [(system, test, "tsnr") for system in systems] for test in tests}
        add_published(table, spec.published, columns)
        table.notes.append("The paper gives no formula, so compare only the order of systems.")
    return table


def metrics_by_rate(spec: NoiseRatesTable, findings: Findings) -> dict[float, str]:
    rates = findings.experiment.tests[spec.tests[0]].noise_rates
    return {0: "bleu"} | {rate: f"{AT_RATE}{rate:g}" for rate in sorted(rates)}


def noise_rates_table(spec: NoiseRatesTable, findings: Findings) -> Table:
    systems, [test] = findings.experiment.layout(spec)
    table = Table(spec.title, ["system"], [[system] for system in systems])
    given = [findings.experiment.translates(system, test + NOISED) for system in systems]
    for rate, metric in metrics_by_rate(spec, findings).items():
        cells = [
            findings.cell(system, test, metric) if has_noised or not rate else NONE
            for system, has_noised in zip(systems, given, strict=True)
        ]
        table.add_column(f"BLEU on {findings.label(test)}", f"{100 * rate:g}%", cells)
    table.notes.append(
        "Each column has synthetic noise in that share of the source's words. Its rules are those "
        "of `augment`, and input repair knows them too, so it flatters systems that use either. "
        + margin_note(findings)
    )
    return table


def noise_costs(spec: NoiseKindsTable, findings: Findings) -> dict[str, dict[str, Score]]:
    """By the kind's label and then by system, for those that occur and have been scored."""
    systems, [test] = findings.experiment.layout(spec)
    cells = {system: findings.scores.get((system, test), {}) for system in systems}
    costs = {
        label: {s: cell[COST + label] for s, cell in cells.items() if COST + label in cell}
        for label in kinds_of(spec, findings)
    }
    return {label: found for label, found in costs.items() if found}


def kinds_of(spec: NoiseKindsTable, findings: Findings) -> dict[str, str]:
    variants = findings.experiment.tests[spec.tests[0]].variants
    return variants.kinds if variants else {}


def noise_kinds_table(spec: NoiseKindsTable, findings: Findings) -> Table:
    systems, [test] = findings.experiment.layout(spec)
    costs = noise_costs(spec, findings)
    table = Table(spec.title, [f"noise in {findings.label(test)}", "rows", "groups"], [])
    for label, kind in kinds_of(spec, findings).items():
        cell = findings.scores[next(iter(costs[label])), test] if label in costs else {}
        sizes = [f"{cell[size + label].value:,.0f}" if cell else NONE for size in (ROWS, GROUPS)]
        table.rows.append([kind, *sizes])
    for system in systems:
        scored = any(system in found for found in costs.values())
        absent = NONE if scored else findings.absent(system, test + VARIANTS)
        cells = [
            _with_interval(cost) if cost else absent
            for cost in (costs.get(label, {}).get(system) for label in kinds_of(spec, findings))
        ]
        table.add_column("BLEU lost", system, cells, main=True)
    table.notes.append(
        "The BLEU of fully corrected sentences, less that of the same sentences with one error of "
        "that kind. Each is scored against its own reference. Brackets hold a 95% interval, from "
        "resampling whole groups, as the rows of a group share a sentence. The intervals are not "
        f"corrected for their number, and a kind with under {FEWEST_GROUPS} groups has none."
    )
    if findings.experiment.seeds > 1:
        table.notes.append("Of the first seed only.")
    return table


def _with_interval(cost: Score) -> str:
    interval = "" if cost.low is None else f" [{cost.low:z.1f}, {cost.high:z.1f}]"
    return f"{cost.value:z.1f}{interval}"
