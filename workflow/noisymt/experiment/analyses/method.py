"""What an experiment adds to the method of a comparison."""

from collections import defaultdict
from collections.abc import Iterator

from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.significance import LEVEL
from noisymt.experiment.analyses import ExperimentResults
from noisymt.experiment.analyses.claims import Claims
from noisymt.report.comparison.method import cite
from noisymt.report.wording import listed
from noisymt.systems.pieces.settings import PieceSystem

_LINKED_TO = {
    "copy": "the source piece that the decoder had no phrase for",
    "attention": "the source piece with the most attention",
    "fast_align": f"the source piece that fast_align{cite('dyer2013align')} aligns with it",
}


def of_experiment(results: ExperimentResults) -> list[str]:
    return [*_seeds(results), *_unknowns(results), *_claims(results)]


def _seeds(results: ExperimentResults) -> Iterator[str]:
    study = results.study
    if any(study.system(name).has_seeds() for name in results.systems):
        seeds = listed([str(study.seed + further) for further in range(study.seeds)])
        which = f"each of the seeds {seeds}" if study.seeds > 1 else f"the seed {seeds}"
        yield f"A system that we train, or that samples its answers, is run with {which}."


def _unknowns(results: ExperimentResults) -> Iterator[str]:
    systems = defaultdict(list)
    for name in results.systems:
        if isinstance(system := results.study.system(name), PieceSystem):
            systems[system.decoding.unknowns].append(name)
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


def _claims(results: ExperimentResults) -> Iterator[str]:
    view = results.view
    claims = {
        name: claim
        for analysis in view.analyses
        if isinstance(analysis, Claims)
        for name, claim in analysis.within(view).items()
    }
    for name, claim in claims.items():
        pairs = len(claim.pairs())
        margin = f", with a margin of {claim.margin:g}" if claim.margin else ""
        yield (
            f"The claim {name} compares {pairs} {'pairs' if pairs > 1 else 'pair'} of systems by "
            f"{metric_named(claim.metric).label} on {listed(claim.tests)}{margin}."
        )
    if claims:
        yield (
            "Each comparison of a claim gets the same two-sided test as any other pair. It holds, "
            f"or is reversed, if its corrected p-value is under {LEVEL}."
        )
    if any(claim.margin for claim in claims.values()):
        yield "It finds no difference instead if its whole 95% interval lies within the margin."
