"""From the files, folders and lists of scores that a user gives, to each run's numbers."""

from collections.abc import Collection, Iterable, Mapping
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from noisymt.api.gathering import BySystem, File, Gatherer, names_in, of_each, place_of
from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.corpora.arguments import stem
from noisymt.evaluation.score_files import (
    NotScored,
    Scores,
    as_numbers,
    read_scores,
    without_spare_lines,
)
from noisymt.evaluation.test_set import Text

SURELY_MISSPELT = 0.9  # In likeness. ONLINE-A and ONLINE-B, which are two systems, have 0.875.


def scores_given(
    gatherer: Gatherer, metric: str, given: BySystem | None, outputs: Mapping[str, Text]
) -> dict[str, Scores]:
    """One file may hold every system's, as comet-score writes it. A system may have none."""
    if given is None:
        return {}
    is_one_file = isinstance(given, File) and Path(given).is_file()
    named = dict.fromkeys(outputs, given) if is_one_file else of_each(given, outputs)
    size, is_shared = len(gatherer.inputs[0].lines), is_one_file and len(named) > 1

    def fitted(entries: list[Any]) -> list[Any]:
        whole = gatherer.part.whole if gatherer.part else size
        # A slice's own scores never run to the whole test's length.
        return gatherer.cut(without_spare_lines(entries, whole if len(entries) >= whole else size))

    def of_run(run: str, values: Any) -> Scores:
        if isinstance(values, File):
            gatherer.paths.append(Path(values))
            scores = read_scores(Path(values), metric, run, outputs[run], fitted, is_shared)
        else:
            place = f"the {metric} of {run}"
            scores = Scores(as_numbers(fitted(list(values)), place), place)
        gatherer.require_size(len(scores.values), scores.origin)
        return scores

    by_run, names = {}, [] if is_one_file else names_in(given)
    for run, values in named.items():
        try:
            by_run[run] = of_run(run, values)
        except NotScored as lack:
            names = [stem(Path(name)) if "/" in name else name for name in lack.systems]
    _account_for_gaps(place_of(given, f"{metric} score"), metric, by_run, outputs, names)
    return by_run


def _account_for_gaps(
    place: str,
    metric: str,
    by_run: Mapping[str, Scores],
    runs: Collection[str],
    names: Iterable[str],
) -> None:
    """`names` are those that the user's scores go by."""
    unused = {name.casefold(): name for name in names if name not in runs}
    for run in (run for run in runs if run not in by_run):
        if near := get_close_matches(run.casefold(), unused, 1, SURELY_MISSPELT):
            raise InputError(
                f"{place}: there is no {metric} score for {run}, but there is for "
                f"{unused[near[0]]}; rename that, or take it out if it is another system."
            )
    if not by_run:
        run = next(iter(runs))
        raise InputError(f"{place}: there is no {metric} score for any system, such as {run}.")
    if lacking := [run for run in runs if not (run in by_run and by_run[run].rated)]:
        spare = f" Those for {', '.join([*unused.values()][:5])} match no output." if unused else ""
        logger.warning(
            "%s: there is no %s score for %s, which that metric leaves out.%s",
            *(place, metric, ", ".join(lacking), spare),
        )
    for scores in by_run.values():
        if 0 < (rated := len(scores.rated)) < len(scores.values):
            lines = f"{rated:,} of the {len(scores.values):,} lines"
            logger.info("%s: %s have a score, and the rest are left out.", scores.origin, lines)
