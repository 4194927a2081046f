"""The lines that open a run: what it trains, with which seeds, and on which device."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from noisymt.pipeline.estimate import trained_system
from noisymt.pipeline.plan import Plan
from noisymt.report.wording import listed
from noisymt.systems.gpus import wants_a_gpu


def training_summary(plan: Plan, jobs: Iterable[str]) -> list[str]:
    """Jobs are named as their logs are. There is no line if none of them trains."""
    experiment, trained = plan.experiment, set(map(trained_system, jobs))
    seeds: dict[str, list[int]] = defaultdict(list)
    for name in experiment.systems:
        if name not in trained:
            continue
        seed = experiment.seed_of(name)
        seeds[name if seed == experiment.seed else name.removesuffix(f"-seed{seed}")].append(seed)
    return [*_systems_by_seeds(seeds), _device(plan, list(seeds))] if seeds else []


def _systems_by_seeds(seeds: dict[str, list[int]]) -> Iterator[str]:
    groups = defaultdict(list)
    for name, numbers in seeds.items():
        noun = "seeds" if len(numbers) > 1 else "seed"
        groups[f"{noun} {listed([str(number) for number in sorted(numbers)])}"].append(name)
    for label, names in groups.items():
        yield f"To train, with {label}: {listed(names)}."


def _device(plan: Plan, names: list[str]) -> str:
    on_cpu = [name for name in names if not plan.experiment.systems[name].uses_gpu]
    if on_cpu == names or not wants_a_gpu(plan.machine.device):
        return "Device: the processor."
    gpus = "a GPU" if plan.machine.gpus == 1 else f"{plan.machine.gpus} GPUs for each training"
    if on_cpu:
        return f"Device: {gpus}, and the processor for {listed(on_cpu)}."
    return f"Device: {gpus}."
