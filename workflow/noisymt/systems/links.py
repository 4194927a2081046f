"""Copying a folder by hard links, so that a large model takes its room once."""

import os
import shutil
from pathlib import Path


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
