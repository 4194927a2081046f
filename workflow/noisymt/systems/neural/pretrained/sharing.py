"""Systems of one model share its files by hard links, so each folder still stands alone."""

import os
import shutil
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


def link(copy: Path, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    for file in copy.glob("[!.]*"):
        if file.is_dir():
            link(file, folder / file.name)
            continue
        try:
            os.link(file, folder / file.name)
        except OSError:  # The disk has no hard links, or the folders are on two disks.
            shutil.copy(file, folder)
