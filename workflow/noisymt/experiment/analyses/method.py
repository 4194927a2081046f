"""What an experiment adds to the method of a comparison."""

from collections import defaultdict
from collections.abc import Iterator

from noisymt.experiment.analyses import ExperimentResults
from noisymt.experiment.introductions import described
from noisymt.report.comparison.method import cite
from noisymt.report.wording import listed

_LINKED_TO = {
    "copy": "the source piece that the decoder had no phrase for",
    "attention": "the source piece with the most attention",
    "fast_align": f"the source piece that fast_align{cite('dyer2013align')} aligns with it",
}


def of_experiment(results: ExperimentResults) -> list[str]:
    declared = (
        text for analysis in results.view.analyses for text in analysis.method(results.view)
    )
    return [
        *_seeds(results),
        *_cascades(results),
        *_estimates(results),
        *_unknowns(results),
        *declared,
    ]


def _seeds(results: ExperimentResults) -> Iterator[str]:
    study = results.study
    if any(map(study.has_seeds, results.systems)):
        seeds = listed([str(study.seed + further) for further in range(study.seeds)])
        which = f"each of the seeds {seeds}" if study.seeds > 1 else f"the seed {seeds}"
        yield f"A system that we train, or that samples its answers, is run with {which}."


def _cascades(results: ExperimentResults) -> Iterator[str]:
    systems = defaultdict(list)
    for name in dict.fromkeys(system for system, _ in results.view.cells):
        if normaliser := results.study.normaliser_of(name):
            systems[normaliser].append(name)
    for normaliser, names in systems.items():
        corrector = described(results.study, normaliser)
        yield f"In {listed(names)}, each line is first corrected by {corrector}."
    if systems:
        yield (
            "A clean source passes through the normaliser too. Spans and failures are judged "
            "against the source as it was written."
        )


def _estimates(results: ExperimentResults) -> Iterator[str]:
    study = results.study
    for test in results.by_test:
        if estimators := study.estimators(test):
            writers = listed([described(study, name) for name in estimators])
            yield f"The clean source of {test} was written by {writers}."
        yield from without_drops(results, test)


def without_drops(results: ExperimentResults, test: str) -> Iterator[str]:
    systems = [s for s in results.systems_on(test) if results.study.wrote_the_estimate(s, test)]
    if systems:
        yield (
            f"On {test}, there is no drop for {listed(systems)}, whose own normaliser wrote the "
            "clean source."
        )


def _unknowns(results: ExperimentResults) -> Iterator[str]:
    systems = defaultdict(list)
    for name in results.systems:
        if way := results.study.system(name).unknowns_way():
            systems[way].append(name)
    for way, names in systems.items():
        if way in _LINKED_TO:
            yield f"In {listed(names)}, an unknown token is replaced by {_LINKED_TO[way]}."
        else:
            yield f"In {listed(names)}, an unknown token is dropped."
    if systems.keys() & _LINKED_TO.keys():
        yield (
            "An unknown token with no such piece takes the next one that the model could not "
            "read, or else is dropped. Scores are of the output after this, unless a table says "
            "otherwise."
        )
