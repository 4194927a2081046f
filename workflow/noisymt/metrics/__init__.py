"""Metrics, each in a file of its own, and the statistics that serve them all."""

from noisymt.metrics.base import (
    Block,
    Floats,
    InBlocks,
    Metric,
    Ratio,
    divide,
    metric_names,
    metrics,
    quality_metrics,
)
from noisymt.metrics.bleu import Bleu
from noisymt.metrics.statistics import LEVEL, Score, Statistics, count, count_all
