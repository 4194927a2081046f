"""Which job starts first: the one at the head of the longest chain of trainings.

Jobs are named as their logs are. The times are rough, and only ever decide an order.
"""

from collections.abc import Collection, Mapping
from functools import cache

from noisymt.pipeline.estimate import trained_system
from noisymt.pipeline.plan import Plan
from noisymt.systems.gpus import wants_a_gpu

PHRASES_SECONDS = 200
# What a system needs in order to decode. These follow its training, and precede all decoding.
QUICK_PARTS = ("train_aligner/", "learn_lexicon/")


def priorities(plan: Plan, waiting: Mapping[str, Collection[str]]) -> dict[str, int]:
    """`waiting` maps each job of a run to the jobs that need its output."""
    systems = {job: plan.experiment.systems[s] for job in waiting if (s := trained_system(job))}
    seconds = {job: system.training_seconds() for job, system in systems.items()}
    seconds |= {job: PHRASES_SECONDS for job in waiting if job.startswith("learn_phrases/")}
    if wants_a_gpu(plan.machine.device):
        # Neural training is then quick, so the long jobs that cannot use a GPU go before all of it.
        on_gpu = {job for job, system in systems.items() if system.uses_gpu}
        head_start = sum(seconds[job] for job in on_gpu)
        seconds |= {job: seconds[job] + head_start for job in seconds.keys() - on_gpu}
    seconds |= {job: 1 for job in waiting if job.startswith(QUICK_PARTS)}

    @cache
    def chain(job: str) -> int:
        return seconds.get(job, 0) + max(map(chain, waiting[job]), default=0)

    return {job: chain(job) for job in waiting}
