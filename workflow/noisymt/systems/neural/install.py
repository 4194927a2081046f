"""Installing fairseq into the cache, since pip cannot install it as an ordinary dependency."""

import hashlib
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

from filelock import FileLock

from noisymt.core.errors import InputError
from noisymt.core.lines import read_lines
from noisymt.core.paths import ROOT, cache_folder
from noisymt.core.progress import logger

REQUIREMENTS = ROOT / "envs" / "fairseq.txt"


def install() -> Path:
    """The folder that holds fairseq, installed now if it is missing."""
    pins = "".join(line for line in read_lines(REQUIREMENTS) if not line.startswith("#"))
    build = f"{sysconfig.get_config_var('SOABI')}-{hashlib.sha256(pins.encode()).hexdigest()[:8]}"
    folder = cache_folder() / "fairseq" / build
    folder.parent.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        if not folder.exists():
            logger.info("Compiling fairseq into %s; this takes a minute or two, once.", folder)
            with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
                unfinished = Path(scratch, "fairseq")
                _pip_install(unfinished)
                unfinished.rename(folder)
    return folder


def _pip_install(folder: Path) -> None:
    pip = [sys.executable, "-m", "pip", "install", "--no-deps", "--use-pep517"]
    if subprocess.run([*pip, "--target", folder, "-r", REQUIREMENTS], stdout=sys.stderr).returncode:
        raise InputError(
            "fairseq could not be installed; it needs the package index, "
            "a C++ compiler and Python's headers."
        )


if __name__ == "__main__":
    print(f"fairseq is in {install()}")
