"""Where the project's own files and the user's cache are."""

import os
from pathlib import Path

import platformdirs

# An installed package carries the checkout's workflow, profiles and resources, in the same layout.
PACKAGE = Path(__file__).parents[1]
_SHIPPED = PACKAGE / "shipped"
ROOT = _SHIPPED if _SHIPPED.is_dir() else PACKAGE.parents[1]
RESOURCES = ROOT / "resources"
RUN_VARIABLE = "NOISYMT_RUN"  # Names a file that is there for as long as the job's run lasts.


def cache_folder() -> Path:
    """The folder, shared by all experiments and checkouts, for downloads and fairseq."""
    return Path(os.environ.get("NOISYMT_CACHE") or platformdirs.user_cache_dir("noisymt")).resolve()


def shipped(folder: str) -> dict[str, Path]:
    """The YAML files in a folder of the resources, by their names."""
    return {path.stem: path for path in sorted((RESOURCES / folder).glob("*.yaml"))}
