"""Several training seeds, as copies of each system that are named SYSTEM-seedN."""

from noisymt.experiment.schema import Experiment
from noisymt.experiment.systems import Neural, Trained


def add_replicas(experiment: Experiment) -> None:
    """The data stay the same, so a corpus that a system fills is written by the first seed only."""
    for name in [*experiment.forward_systems(), *experiment.ablated()]:
        system = experiment.systems[name]
        if not isinstance(system, Trained):
            continue
        for index, replica in enumerate(experiment.replicas(name)[1:], 1):
            parent = system.parent if isinstance(system, Neural) else None
            own = {"parent": experiment.replicas(parent)[index]} if parent else {}
            experiment.systems[replica] = system.model_copy(update=own)
