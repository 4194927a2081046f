"""Systems of one model share its files by hard links, so each folder still stands alone."""

from collections import defaultdict
from collections.abc import Mapping
from pathlib import Path

from noisymt.core.layout import MODEL, Layout
from noisymt.systems.neural.pretrained.settings import PretrainedModel


def first_copies(models: Mapping[str, PretrainedModel], layout: Layout) -> dict[str, Path]:
    """For each system that need not get its model itself, the folder of another's copy."""
    by_model: dict[PretrainedModel, dict[str, Path]] = defaultdict(dict)
    for system, model in models.items():
        by_model[model][system] = layout.system(system, MODEL)
    copies: dict[str, Path] = {}
    for folders in by_model.values():
        first = max(folders.values(), key=Path.exists)
        copies |= {system: first for system, folder in folders.items() if folder != first}
    return copies
