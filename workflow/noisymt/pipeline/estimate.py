"""How long a run of a shipped experiment will take, by a recorded run with no GPU."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path
from threading import Lock
from typing import Self

from noisymt.core.lines import read_lines
from noisymt.core.paths import RESOURCES, shipped
from noisymt.pipeline.plan import Plan
from noisymt.systems.gpus import wants_a_gpu

TIMES = RESOURCES / "times"  # For each experiment: its long jobs, named as their logs are.
QUICK_JOB, LONG_JOB = 3, 10  # In seconds: what any other job counts as, and what is recorded.
TRUST = 120  # The recorded pace counts as much as this many seconds of the run's own.
SECONDS_BETWEEN_LINES = 60


def read_times(file: Path) -> dict[str, float]:
    rows = (line.split("\t") for line in read_lines(file)) if file.exists() else []
    return {job: float(seconds) for job, seconds in rows}


def trained_system(job: str) -> str | None:
    """The system that a job trains, if it is a training."""
    stage, _, name = job.partition("/")
    return name if stage == "train" else None


class Estimate:
    """Each method returns the lines to tell the user: none, if a training has no recorded time."""

    def __init__(
        self,
        recorded: dict[str, float],
        jobs: Iterable[str],
        cores: int,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self.left = {job: recorded.get(job, QUICK_JOB) for job in jobs}
        self.total, self.cores, self.clock = sum(self.left.values()), cores, clock
        is_known = not any(map(trained_system, self.left.keys() - recorded.keys()))
        self.timed = recorded.keys() & self.left if is_known else set()
        self.started: dict[str, float] = {}
        self.taken = self.expected = float(TRUST)
        self.last_line, self.lock = clock(), Lock()

    @classmethod
    def of(cls, plan: Plan, jobs: Iterable[str], cores: int) -> Self:
        name = plan.file.stem
        is_shipped = shipped("experiments").get(name) == plan.file.resolve()
        is_alike = (
            is_shipped and plan.machine.engine is None and not wants_a_gpu(plan.machine.device)
        )
        return cls(read_times(TIMES / f"{name}.tsv") if is_alike else {}, jobs, cores)

    def opening(self) -> list[str]:
        cores = "one core" if self.cores == 1 else f"{self.cores} cores"
        line = f"This run should take about {_spoken(self._seconds_left())} on {cores}."
        return [line] if self.timed else []

    def start(self, job: str) -> None:
        self.started[job] = self.clock()

    def finish(self, job: str, has_worked: bool) -> list[str]:
        """Only a recorded job that really did its work shows this machine's pace."""
        with self.lock:
            now, expected = self.clock(), self.left.pop(job, 0)
            if has_worked and job in self.timed:
                self.taken += now - self.started[job]
                self.expected += expected
            if not (self.timed and self.left) or now - self.last_line < SECONDS_BETWEEN_LINES:
                return []
            self.last_line, done = now, 1 - sum(self.left.values()) / self.total
            left = _spoken(self._seconds_left())
            return [f"{done:.0%} of the work is done, and about {left} should remain."]

    def _seconds_left(self) -> float:
        now, pace = self.clock(), self.taken / self.expected
        rests = [
            max(0, seconds * pace - (now - self.started.get(job, now)))
            for job, seconds in self.left.items()
        ]
        return max([sum(rests) / self.cores, *rests])


def _spoken(seconds: float) -> str:
    step = 10 if seconds > 3600 else 1
    hours, minutes = divmod(max(1, round(seconds / 60 / step)) * step, 60)
    return " ".join(f"{count} {unit}" for count, unit in ((hours, "h"), (minutes, "min")) if count)
