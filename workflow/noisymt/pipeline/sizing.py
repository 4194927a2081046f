"""What a job asks of a scheduler. Snakemake works it out again once the job's inputs exist."""

import math
from collections.abc import Callable, Iterable
from pathlib import Path

from noisymt.core.layout import MANIFEST

COMPRESSION = 3  # About how much smaller these files are than their text.
COMPRESSED = (".gz", ".tgz", ".bz2", ".xz", ".zip")
# For each learnt metric's usual model: its memory in MB, and one core's minutes for a GB of text.
METRIC_MEMORY = {"bertscore": 4000, "comet": 10_000}
METRIC_MINUTES = {"bertscore": 100_000, "comet": 400_000}
GPU_SPEEDUP = 40


def grown(inputs: Iterable[str], least: float, per_gb: float, most: float) -> int:
    """Grows with the inputs' uncompressed size. A manifest stands for its system's folder."""
    paths = [path.parent if path.name == MANIFEST else path for path in map(Path, inputs)]
    files = [file for path in paths for file in [path, *path.rglob("*")] if file.is_file()]
    size = sum(f.stat().st_size * (COMPRESSION if f.suffix in COMPRESSED else 1) for f in files)
    return int(min(least + per_gb * size / 1e9, most))


def memory(least: int, per_gb: int = 0, most: float = math.inf) -> Callable[..., int]:
    """A job's memory in MB. A retry gets twice as much."""
    return lambda wildcards, input, attempt: grown(input, least, per_gb, most) * min(attempt, 2)


def minutes(
    least: int, per_gb: int = 0, most: float = math.inf, *, limit: int
) -> Callable[..., int]:
    """A job's time, which doubles at each retry, up to the cluster's `limit`."""
    return lambda wildcards, input, attempt: min(
        grown(input, least, per_gb, most) * 2 ** (attempt - 1), limit
    )


def threads(inputs: Iterable[str], most: int) -> int:
    return grown(inputs, 1, 20, most)


def learnt_memory(metrics: Iterable[str]) -> Callable[..., int]:
    """One metric's model may still be in memory while the next is loaded."""
    return _by_texts(memory(2000 + sum(METRIC_MEMORY[name] for name in metrics), per_gb=500))


def learnt_minutes(metrics: Iterable[str], on_gpu: bool, *, limit: int) -> Callable[..., int]:
    per_gb = sum(METRIC_MINUTES[name] for name in metrics)
    return _by_texts(minutes(30, per_gb // GPU_SPEEDUP if on_gpu else per_gb, limit=limit))


def _by_texts(resource: Callable[..., int]) -> Callable[..., int]:
    """A metric's checkpoint is an input too, but no text to score."""
    return lambda wildcards, input, attempt: resource(wildcards, input.texts, attempt)
