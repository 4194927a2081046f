"""From the files, folders and lists of scores that a user gives, to each run's numbers."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

from noisymt.api.gathering import BySystem, File, Gatherer, for_each
from noisymt.evaluation.score_files import Scores, as_numbers, read_scores
from noisymt.evaluation.test_set import Text


def scores_given(
    gatherer: Gatherer, metric: str, given: BySystem | None, outputs: Mapping[str, Text]
) -> dict[str, Scores]:
    """One file may hold every system's, as comet-score writes it."""
    if given is None:
        return {}
    is_one_file = isinstance(given, File) and Path(given).is_file()
    named = (
        dict.fromkeys(outputs, given)
        if is_one_file
        else for_each(given, outputs, f"{metric} score")
    )

    def of_run(run: str, values: Any) -> Scores:
        if isinstance(values, File):
            gatherer.paths.append(Path(values))
            scores = read_scores(
                Path(values), metric, run, outputs[run], len(named) > 1 and is_one_file
            )
        else:
            scores = Scores(as_numbers(values, place := f"the {metric} of {run}"), place)
        gatherer.require_size(len(scores.values), scores.origin)
        return scores

    return {run: of_run(run, values) for run, values in named.items()}
