"""Testing every difference on which a report rests."""

from collections import defaultdict

import pandas as pd

from noisymt.core.progress import meter
from noisymt.experiment.analyses import Results
from noisymt.experiment.analyses.records import COMPARISON_COLUMNS, one_test_a_pair, read_sheet
from noisymt.metrics.statistics import Statistics, holm, p_over_seeds


def compare(results: Results) -> pd.DataFrame:
    """The pairs of one test and one metric are a family for Holm's correction."""
    families = _families(results)
    rows = []
    with meter("comparing", total=sum(map(len, families.values())), unit=" pairs") as bar:
        for (test, metric), pairs in families.items():
            p_values = []
            for pair in pairs:
                p_values.append(p_over_seeds(*(_by_seed(results, s, test, metric) for s in pair)))
                bar.update()
            for pair, p, p_holm in zip(pairs, p_values, holm(p_values), strict=True):
                mean = results.ranking(pair, test, metric)
                rows.append((test, metric, *pair, mean[pair[0]] - mean[pair[1]], p, p_holm))
    further = read_sheet(results.view.sheet_surveys, "significance")
    return one_test_a_pair(pd.DataFrame(rows, columns=COMPARISON_COLUMNS), further)


def _families(results: Results) -> dict[tuple[str, str], list[tuple[str, str]]]:
    """A pair is tested once, and a contest that names its anchor decides which comes first."""
    families: dict[tuple[str, str], list[tuple[str, str]]] = defaultdict(list)
    contests = [c for analysis in results.view.analyses for c in analysis.contests(results.view)]
    for test, metric, systems, anchor, lower in sorted(contests, key=lambda c: not c.anchor):
        ranked = list(results.ranking(systems, test, metric, lower))
        for first in [system for system in ranked if anchor in (None, system)][:1]:
            for other in (system for system in ranked if system != first):
                if not {(first, other), (other, first)} & set(families[test, metric]):
                    families[test, metric].append((first, other))
    return families


def _by_seed(results: Results, system: str, test: str, metric: str) -> list[Statistics]:
    seeds = [results.statistics(name, test, metric) for name in results.study.replicas(system)]
    if not all(seeds):
        raise ValueError(f"{metric} cannot be tested: it has no statistics of a metric in METRICS.")
    return [seed for seed in seeds if seed]
