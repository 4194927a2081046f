"""A job of the report is a plain function with its arguments. Any files among those are inputs."""

import json
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from noisymt.evaluation.counting import by_system
from noisymt.evaluation.counts import CLEAN, DROP, Counts, Key
from noisymt.evaluation.evaluate import rows_of, score_rows
from noisymt.evaluation.resampling import Documents
from noisymt.evaluation.results import Facts, Results, Rows
from noisymt.evaluation.significance import Score, score
from noisymt.evaluation.storage import write_results
from noisymt.experiment.analyses.texts import Stored
from noisymt.metrics import Statistics

Call = partial[Any]


class Loss(NamedTuple):
    """How much worse one text scores than another. Each row is a group, and is resampled whole."""

    before: Statistics
    after: Statistics


# What an analysis measures of one run, by name. Statistics have a row for each line of the test.
Measures = Mapping[str, Statistics | Loss | float]


def inputs_of(call: Call) -> list[Path]:
    paths = (part.path if isinstance(part, Stored) else part for part in _parts(call))
    return list(dict.fromkeys(path for path in paths if isinstance(path, Path)))


def learnt_metrics_of(call: Call) -> list[str]:
    """Those that it is given under this keyword. They need a model, and much more time."""
    calls = (part for part in _parts(call) if isinstance(part, partial))
    return [request for inner in calls for request in inner.keywords.get("learnt_metrics", [])]


def settings_of(call: Call, root: Path) -> str:
    """All that shapes its output, apart from its code and its inputs' contents."""

    def plain(value: object) -> object:
        if isinstance(value, Stored | Path):
            return (value.path if isinstance(value, Stored) else value).relative_to(root).as_posix()
        if isinstance(value, partial):
            return [value.func.__name__, plain(list(value.args)), plain(value.keywords)]
        if isinstance(value, dict):
            return {key: plain(item) for key, item in value.items()}
        return list(map(plain, value)) if isinstance(value, list) else value

    return repr(plain(call))


def _parts(value: object) -> Iterator[object]:
    yield value
    if isinstance(value, partial):
        yield from _parts([*value.args, value.keywords])
    elif isinstance(value, list | dict):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _parts(item)


def write_output(output: Results | pd.DataFrame, file: Path) -> None:
    if isinstance(output, Results):
        write_results(output, file)
    else:
        np.savez_compressed(file, text=json.dumps(output.to_dict("split", index=False)).encode())


def read_frames(files: Iterable[Path]) -> pd.DataFrame:
    frames = []
    for file in files:
        with np.load(file) as arrays:
            frames.append(pd.DataFrame(**json.loads(arrays["text"].tobytes())))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def measure_system(system: str, calls: dict[str, list[Call]], read_test_set: Call) -> Results:
    """`calls` give the Measures of each of the system's runs."""
    test_set, runs = read_test_set(), {system: list(calls)}
    by_run: dict[str, dict[str, Any]] = {
        run: {name: measure for call in of_run for name, measure in call().items()}
        for run, of_run in calls.items()
    }
    by_line = {
        run: {name: m for name, m in measures.items() if isinstance(m, Statistics)}
        for run, measures in by_run.items()
    }
    counts = by_system(by_line, runs, test_set.documents_to_resample())
    rows = list(score_rows(counts, test_set.name, runs, test_set.subsets))
    for name, first in by_run[system].items():
        measures = [of_run[name] for of_run in by_run.values()]
        if isinstance(first, Loss):
            rows += rows_of(system, test_set.name, name, runs, *_losses(measures))
        elif not isinstance(first, Statistics):
            by_seed, mean = [Score(float(m)) for m in measures], Score(float(np.mean(measures)))
            rows += rows_of(system, test_set.name, name, runs, by_seed, mean)
    return Results(Facts(test_set.name, runs), counts, Rows(rows))


def joined(calls: list[Call]) -> Results:
    """The first call's results, with the scores and statistics of the others, on the same test."""
    first, *others = (call() for call in calls)
    runs, statistics = dict(first.facts.runs), dict(first.counts.statistics)
    scores = list(first.rows.scores)
    for results in others:
        runs |= results.facts.runs
        statistics |= results.counts.statistics
        scores += results.rows.scores
    counts = Counts(statistics, first.counts.documents)
    return Results(first.facts._replace(runs=runs), counts, first.rows._replace(scores=scores))


def _losses(losses: list[Loss]) -> tuple[list[Score], Score]:
    """Each seed's, and their mean."""
    key, (before, after) = Key("", ""), map(list, zip(*losses, strict=True))
    groups = Documents(range(len(before[0].rows)))
    counts, drop = Counts({key: after, key.ending(CLEAN): before}, groups), key.ending(DROP)

    def loss(seed: int | None) -> Score:
        scored = score(counts, drop, seed)
        if not scored.signature:
            return scored
        return scored._replace(signature=f"{scored.signature}|resampled:groups")

    return [loss(seed) for seed in range(len(losses))], loss(None)
