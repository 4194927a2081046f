"""DataFrames as files: one job's measurements, scores.tsv and significance.tsv."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from noisymt.core.errors import InputError
from noisymt.evaluation.frames import COLUMNS, Frames
from noisymt.metrics import Statistics, metrics
from noisymt.report.formats import write_tsv

SCORE_KEYS = ["system", "test", "metric"]
SCORE_COLUMNS, COMPARISON_COLUMNS = (COLUMNS[name].split() for name in ("scores", "significance"))
_TEXT_COLUMNS = [*SCORE_KEYS, "other", "signature"]


def write_measurement(frame: pd.DataFrame, path: Path) -> None:
    """The rows are stored as JSON, and each row's statistics as an array, so nothing is pickled."""
    rows = frame.drop(columns="statistics", errors="ignore").to_dict("split", index=False)
    arrays = {
        f"{row['test']} {row['metric']} {row['statistics'].metric.name}": row["statistics"].rows
        for row in frame.to_dict("records")
        if "test" in row and row.get("statistics")
    }
    np.savez_compressed(path, allow_pickle=False, rows=json.dumps(rows), **arrays)


def read_measurements(paths: Iterable[Path]) -> pd.DataFrame:
    frames = []
    for path in paths:
        with np.load(path) as arrays:
            frames.append(pd.DataFrame(**json.loads(str(arrays["rows"]))))
    return pd.concat(frames, ignore_index=True) if frames else pd.DataFrame()


def read_statistics(path: Path, test: str, name: str) -> Statistics | None:
    """Only the statistics of a metric in the table of parts can be read back."""
    with np.load(path) as arrays:
        for metric in metrics().values():
            if (key := f"{test} {name} {metric.name}") in arrays:
                return Statistics(metric(), arrays[key])
    return None


def read_sheet(surveys: Iterable[Path], name: str) -> pd.DataFrame:
    return pd.DataFrame(getattr(Frames.unstacked(read_measurements(surveys)), name))


def one_test_a_pair(contested: pd.DataFrame, surveyed: pd.DataFrame) -> pd.DataFrame:
    """Two families correct a pair differently, and a report must not say both. Contests prevail."""
    rows: dict[tuple[str, str, frozenset[str]], Any] = {}
    for row in (*contested.to_numpy(), *surveyed.to_numpy()):
        test, metric, *pair = row[:4]
        rows.setdefault((test, metric, frozenset(pair)), list(row))
    return pd.DataFrame(list(rows.values()), columns=COMPARISON_COLUMNS)


def collect(measurements: list[Path], surveys: list[Path], table: Path) -> None:
    """A survey adds the scores that no measurement has."""
    scores = read_measurements(measurements).reindex(columns=SCORE_COLUMNS).drop_duplicates()
    for system, test, metric in scores[scores.duplicated(SCORE_KEYS)][SCORE_KEYS].to_numpy():
        raise InputError(f"tables: two give different values of {metric} for {system} on {test}.")
    write_tsv(pd.concat([scores, read_sheet(surveys, "scores")]).drop_duplicates(SCORE_KEYS), table)


def write_sheet(surveys: list[Path], table: Path) -> None:
    write_tsv(read_sheet(surveys, table.stem), table)


def read_tsv(table: Path) -> pd.DataFrame:
    """A system called `NA` or `007` keeps its name."""
    text, blank = dict.fromkeys(_TEXT_COLUMNS, str), {"ci_low": [""], "ci_high": [""]}
    return pd.read_csv(table, sep="\t", dtype=text, keep_default_na=False, na_values=blank)
