"""The metrics that an experiment's tables and claims can name, and what each needs."""

from collections.abc import Iterator

from noisymt.core.errors import suggest
from noisymt.corpora.test_sets import CLEAN, whole_test
from noisymt.evaluation import learnt
from noisymt.evaluation.catalogue import CONSISTENCY, built_in_metrics, metric_named
from noisymt.evaluation.counts import DROP
from noisymt.evaluation.results import ESTIMATED, needs_clean_source
from noisymt.experiment.study import Study


def learnt_metrics(study: Study) -> dict[str, str]:
    """Each one's request, by its name."""
    return {learnt.name_of(request): request for request in learnt.among(study.metrics or [])}


def imported_metrics(study: Study) -> list[str]:
    systems, texts = study.systems.values(), study.texts()
    return list(
        dict.fromkeys(m for s in systems for text in texts for m in s.imported_metrics(text))
    )


def metric_names(study: Study) -> list[str]:
    scores = [*built_in_metrics(), *learnt_metrics(study), *imported_metrics(study)]
    return [*scores, *(name + DROP for name in scores if name != CONSISTENCY)]


def label_for(study: Study, test: str, metric: str) -> str:
    """What a table calls the test, over that metric."""
    is_estimated = needs_clean_source(metric) and study.estimators(test)
    return study.label(test) + ESTIMATED if is_estimated else study.label(test)


def name_errors(key: str, metric: str, study: Study) -> Iterator[str]:
    if metric not in (names := metric_names(study)):
        yield f"{key}: there is no metric '{metric}'; {suggest(metric, names)}"


def test_lacks(study: Study, test: str, metric: str) -> str | None:
    """Why the metric cannot be measured on this test."""
    test, scored = whole_test(test), metric.removesuffix(DROP)
    needs_references = scored in learnt_metrics(study) or metric_named(metric).needs_references
    if needs_references and not study.references(test) and scored not in imported_metrics(study):
        return f"'{test}' has no `target` column to score against."
    if needs_clean_source(metric) and test + CLEAN not in study.texts():
        return f"for {metric}, '{test}' needs both a `clean` and a `noisy` column."
    return None


def system_lacks(study: Study, name: str, test: str, metric: str) -> str | None:
    """Why the metric cannot be measured for this system."""
    system, scored = study.system(name), metric.removesuffix(DROP)
    if needs_clean_source(metric) and study.wrote_the_estimate(name, test):
        return f"'{name}' has no drop on '{test}', as its own normaliser wrote that clean source."
    for text in [test, test + CLEAN] if needs_clean_source(metric) else [test]:
        if not system.translates(text):
            return f"systems.{name}.files has no translation of '{text}'."
        if scored in imported_metrics(study) and scored not in system.imported_metrics(text):
            return f"'{name}' has no imported {scored} for '{text}'."
    return None
