"""Results as a file of JSON and arrays, so that nothing is pickled."""

import json
from collections import defaultdict
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import numpy as np

from noisymt.evaluation.catalogue import metric_named
from noisymt.evaluation.counts import Counts, Key
from noisymt.evaluation.resampling import Array, Documents
from noisymt.evaluation.results import ROW_TYPES, Facts, Results, Rows
from noisymt.metrics import Statistics


def write_results(results: Results, file: Path) -> None:
    """The statistics of each metric make one array, with a layer for each run."""
    layers: dict[str, list[Array]] = defaultdict(list)
    index = []
    for (system, metric), runs in results.counts.statistics.items():
        layers[metric] += [run.rows for run in runs]
        index.append([system, metric, runs[0].metric.name, runs[0].metric.sign, len(runs)])
    text = json.dumps({"facts": results.facts, "index": index, "rows": results.rows})
    arrays = {f"of {metric}": _narrowed(np.array(rows)) for metric, rows in layers.items()}
    arrays |= {"text": np.array(text.encode()), "documents": results.counts.documents.of_line}
    # As `np.savez_compressed`, whose level of compression takes about three times as long.
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, array in arrays.items():
            with archive.open(f"{name}.npy", "w", force_zip64=True) as member:
                np.save(member, array, allow_pickle=False)


def read_results(file: Path) -> Results:
    """Its statistics serve for values and paired tests, but have lost their signatures."""
    with np.load(file) as arrays:
        stored = json.loads(arrays["text"].tobytes())
        layers = {n[3:]: iter(_widened(arrays[n])) for n in arrays if n.startswith("of ")}
        documents = Documents(arrays["documents"].tolist())
    statistics = {
        Key(system, metric): [
            Statistics(metric_named(formula, sign < 0), next(layers[metric])) for _ in range(runs)
        ]
        for system, metric, formula, sign, runs in stored["index"]
    }
    kinds = zip(ROW_TYPES.values(), stored["rows"], strict=True)
    rows = Rows(*([kind(*row) for row in of_kind] for kind, of_kind in kinds))
    return Results(Facts(*stored["facts"]), Counts(statistics, documents), rows)


def _narrowed(array: Array) -> Array:
    """Small counts are several times as quick to compress and to read in fewer bytes."""
    is_small = array.dtype.kind == "i" and abs(array).max() < 2**15
    return array.astype(np.int16) if is_small else array


def _widened(array: Array) -> Array:
    return array.astype(int) if array.dtype.kind == "i" else array
