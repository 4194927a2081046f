"""Learnt noise that an experiment cannot use. Above all, none may be learnt from a test."""

from collections.abc import Iterator
from itertools import product

from noisymt.corpora.readers import FileText
from noisymt.experiment.study import Study
from noisymt.noise.model import FILE as NOISE_FILE

Route = list[str]  # A corpus, one of its parts, and so on, to a corpus that has none.


def errors_in(study: Study) -> Iterator[str]:
    variants = [test.variants.corpus for test in study.tests.values() if test.variants]
    for key, noise in study.learnt_noises().items():
        if noise.model and study.sources[noise.model].file_name != NOISE_FILE:
            yield f"{key}.model: '{noise.model}' is no folder of `noisymt learn`."
        if not (posts := noise.like):
            continue
        if "noisy" not in study.columns(posts):
            yield f"{key}.like: '{posts}' has no `noisy` column to learn from."
        if noise.misspellings and study.has_corrections(posts):
            yield f"{key}.misspellings: '{posts}' has corrections; delete this key."
        if posts in study.tests:
            yield f"{key}.like: '{posts}' is a test; learn noise from other posts than you test on."
        for test in [*study.tests, *variants]:
            routes = product(_routes(study, posts), _routes(study, test))
            if any(_share_rows(study, *pair) for pair in routes):
                yield (
                    f"{key}.like: '{posts}' may hold rows of the test '{test}'; "
                    f"give corpora.{posts} `remove: [{test}]`, or learn from other posts."
                )


def _routes(study: Study, name: str) -> list[Route]:
    parts = study.corpora[name].parts()
    return [[name, *route] for part in parts for route in _routes(study, part)] or [[name]]


def _share_rows(study: Study, one: Route, other: Route) -> bool:
    for route, rest in (one, other), (other, one):
        if any(removed in rest for name in route for removed in study.corpora[name].remove):
            return False
    ours, theirs = study.corpora[one[-1]], study.corpora[other[-1]]
    if one[-1] == other[-1] or (ours.sacrebleu and ours.sacrebleu == theirs.sacrebleu):
        return True
    texts = (
        [FileText(reading, study.sources) for side, reading in c.read.items() if side != "target"]
        for c in (ours, theirs)
    )
    return any(text.overlaps(another) for text, another in product(*texts))
