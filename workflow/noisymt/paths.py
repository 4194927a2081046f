"""Where the project's own files and the user's cache are."""

import os
from pathlib import Path

import platformdirs

ROOT = Path(__file__).parents[2]
RESOURCES = ROOT / "resources"


def cache_folder() -> Path:
    """The folder, shared by all experiments and checkouts, for downloads and fairseq."""
    return Path(os.environ.get("NOISYMT_CACHE") or platformdirs.user_cache_dir("noisymt")).resolve()
