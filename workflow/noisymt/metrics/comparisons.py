"""The job that tests every difference on which a report rests."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import chain, cycle, product
from pathlib import Path

from noisymt.experiment.analysis import whole_test
from noisymt.experiment.load import load_experiment
from noisymt.experiment.schema import Experiment
from noisymt.experiment.tables import AblationTable, ScoreTable
from noisymt.metrics import records
from noisymt.metrics.records import Comparison, Scores, ranking
from noisymt.metrics.scores import Counts, bulk_formula, value
from noisymt.metrics.significance import holm, p_value
from noisymt.progress import meter


def compare(experiment: Path, target: str, scores: Path, counts: list[Path], table: Path) -> None:
    """Each of `counts` is a SYSTEM/TEST.npz."""
    declared, found = load_experiment(experiment), records.read_scores(scores)
    files = {(file.parent.name, file.stem): file for file in counts}
    families: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    for test, metric, first, second in _needed(declared, target, found):
        if not {(first, second), (second, first)} & set(families[test, metric]):
            families[test, metric].append((first, second))

    def by_seed(system: str, test: str, metric: str) -> list[Counts]:
        paths = [files[name, whole_test(test)] for name in declared.replicas(system)]
        return [records.read_counts(path, test, metric) for path in paths]

    rows = []
    with meter("comparing", total=sum(map(len, families.values())), unit=" pairs") as bar:
        for (test, metric), pairs in families.items():
            p_values = []
            for pair in pairs:
                p_values.append(p_over_seeds(metric, *(by_seed(s, test, metric) for s in pair)))
                bar.update()
            mean = ranking(declared, found, chain(*pairs), test, metric)
            for (first, second), p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
                gap = mean[first] - mean[second]
                rows.append(Comparison(test, metric, first, second, gap, p, p_holm))
    records.write_rows(table, Comparison._fields, rows)


def _needed(experiment: Experiment, target: str, scores: Scores) -> Iterator[tuple[str, ...]]:
    """A test, a metric and two systems: of each claim, each ablation and each column's best."""
    for claim in experiment.claims_of(target).values():
        yield from ((test, claim.metric, *pair) for test, *pair in claim.comparisons())
    columns = [(experiment.systems_of(target), test, "bleu") for test in experiment.tests]
    for table in experiment.tables_of(target).values():
        if isinstance(table, ScoreTable):
            systems, tests = experiment.layout(table)
            columns += [(systems, test, metric) for test in tests for metric in table.metrics()]
        elif isinstance(table, AblationTable):
            (whole, *changed), tests = experiment.layout(table)
            for test, metric, system in product(tests, table.metrics(), changed):
                if len(ranking(experiment, scores, [whole, system], test, metric)) == 2:
                    yield test, metric, whole, system
    for systems, test, metric in columns:
        ranked = list(ranking(experiment, scores, systems, test, metric))
        yield from ((test, metric, ranked[0], other) for other in ranked[1:])


def p_over_seeds(metric: str, first: list[Counts], second: list[Counts]) -> float:
    """A difference counts only if every seed shows it, and in the same direction."""
    more, fewer = sorted([first, second], key=len, reverse=True)
    pairs = list(zip(more, cycle(fewer)))
    if len({value(metric, a) > value(metric, b) for a, b in pairs}) > 1:
        return 1.0
    return max(p_value(a, b, bulk_formula(metric)) for a, b in pairs)
