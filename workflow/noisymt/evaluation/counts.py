"""The statistics of each line, from which every score, interval and test of a text follows."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np

from noisymt.corpora.test_sets import CLEAN
from noisymt.evaluation.resampling import Array, Documents, resampled
from noisymt.metrics import Floats, Statistics

DROP = "-drop"  # Ends a metric's name, as CLEAN does for its score from the clean source.


class Key(NamedTuple):
    system: str
    metric: str

    def ending(self, ending: str) -> "Key":
        return Key(self.system, self.metric + ending)

    def scored(self) -> "Key":
        """This key, or that of the score whose drop it is."""
        return Key(self.system, self.metric.removesuffix(DROP))

    def sides(self) -> list["Key"]:
        """Those whose statistics it is made from."""
        scored = self.scored()
        return [self] if scored == self else [scored, scored.ending(CLEAN)]


Keys = TypeVar("Keys", bound=tuple[Key, ...])


@dataclass(frozen=True)
class Counts:
    """A metric that has statistics from the clean source too also has a drop."""

    statistics: dict[Key, list[Statistics]]  # One for each seed.
    documents: Documents
    _values: dict[Key, Floats] = field(default_factory=dict, repr=False)
    _resamples: dict[Key, Floats] = field(default_factory=dict, repr=False)

    def __contains__(self, key: Key) -> bool:
        is_drop = key.metric.endswith(DROP) and key.scored().ending(CLEAN) in self.statistics
        return is_drop or key in self.statistics

    def noisy_keys(self) -> list[Key]:
        return [key for key in self.statistics if not key.metric.endswith(CLEAN)]

    def keys_with_drops(self) -> list[Key]:
        return [key for key in self.statistics if key.ending(CLEAN) in self.statistics]

    def is_quality(self, key: Key) -> bool:
        return self.statistics[key][0].metric.is_quality

    def where(self, is_wanted: Callable[[Key], bool]) -> "Counts":
        """The two share the scores that either has worked out."""
        statistics = {key: runs for key, runs in self.statistics.items() if is_wanted(key)}
        return Counts(statistics, self.documents, self._values, self._resamples)

    def of_lines(self, lines: Sequence[int]) -> "Counts":
        at = np.array(lines, int)
        statistics = {
            key: [run._replace(rows=run.rows[at]) for run in runs]
            for key, runs in self.statistics.items()
        }
        return Counts(statistics, self.documents.of_lines(lines))

    def is_scored(self, *keys: Key) -> Array:
        """For each line, whether all these figures have it. A drop needs both of its sides."""
        runs = (run for key in keys for side in key.sides() for run in self.statistics[side])
        return np.asarray(np.logical_and.reduce([run.is_scored() for run in runs]))

    def shared_by(self, *keys: Key) -> "Counts":
        """On the lines that all these figures have. Other figures may be left out."""
        if not self._may_lack_lines or (is_scored := self.is_scored(*keys)).all():
            return self
        sides = {side for key in keys for side in key.sides()}
        return self.where(sides.__contains__).of_lines(np.flatnonzero(is_scored).tolist())

    def by_shared_lines(self, groups: Iterable[Keys]) -> Iterator[tuple[list[Keys], "Counts"]]:
        """Gathers the groups that share the same lines, so that those are resampled only once."""
        by_lines = defaultdict(list)
        for keys in groups:
            by_lines[np.packbits(self.is_scored(*keys)).tobytes()].append(keys)
        for alike in by_lines.values():
            yield alike, self.shared_by(*set(chain(*alike)))

    def values(self, key: Key) -> Floats:
        """The score of each seed."""
        if key.metric.endswith(DROP):
            return self._drop(key.scored(), self.shared_by(key).values)
        if key not in self._values:
            self._values[key] = np.array([run.value() for run in self.statistics[key]], float)
        return self._values[key]

    def resamples(self, key: Key) -> Floats:
        """The score of each seed, on each resample. All keys have the same resamples.

        For scores that may cover a sample of the lines, call `shared_by` first.
        """
        if key.metric.endswith(DROP):
            return self._drop(key.scored(), self.resamples)
        if not self.documents.are_enough:
            return np.full((len(self.statistics[key]), 1), np.nan)
        if key not in self._resamples:
            formula = self.statistics[key][0].metric.scores
            sums = self._resampled_sums[key]
            self._resamples[key] = np.array([formula(run.astype(float)) for run in sums])
        return self._resamples[key]

    def documents_that_differ(self, first: Key, second: Key) -> int:
        """Those in which any statistic behind the two figures differs, with any seed."""
        differs = np.zeros(len(self.documents.of_line), int)
        for sides in zip(first.sides(), second.sides(), strict=True):
            one, other = (np.array([run.rows for run in self.statistics[key]]) for key in sides)
            differs |= (one != other).any(axis=(0, 2))
        return int(np.count_nonzero(self.documents.totals(differs)))

    def _drop(self, key: Key, scores: Callable[[Key], Floats]) -> Floats:
        return self.statistics[key][0].metric.sign * (scores(key.ending(CLEAN)) - scores(key))

    @cached_property
    def _may_lack_lines(self) -> bool:
        return any(run.metric.may_lack_lines for runs in self.statistics.values() for run in runs)

    @cached_property
    def _resampled_sums(self) -> dict[Key, list[Array]]:
        arrays = [run.rows for runs in self.statistics.values() for run in runs]
        sums = iter(resampled(arrays, self.documents))
        return {key: [next(sums) for _ in runs] for key, runs in self.statistics.items()}
