"""Metrics, each in a file of its own, with statistics that add up over lines."""

from noisymt.metrics.base import (
    Block,
    Floats,
    InBlocks,
    Metric,
    Ratio,
    divide,
    metrics,
    quality_metrics,
    slow_metrics,
)
from noisymt.metrics.bleu import Bleu
from noisymt.metrics.statistics import Statistics, count, count_all
