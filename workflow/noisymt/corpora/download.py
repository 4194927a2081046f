"""Getting a source's file, from the mirror, the cache or the network."""

import time
from pathlib import Path

import pooch
from filelock import FileLock

from noisymt.errors import InputError
from noisymt.experiment.data import Source
from noisymt.paths import cache_folder
from noisymt.progress import logger, meter

ATTEMPTS = 4


def fetch(source: Source, mirrors: list[Path], link: Path) -> None:
    """Point `link` at a copy of the source whose checksum is right."""
    mirrored = [mirror / source.file_name for mirror in mirrors]
    if file := next(filter(Path.is_file, mirrored), None):
        verify(file, source)
    else:
        file = _download(source)
    link.unlink(missing_ok=True)
    link.symlink_to(file.resolve())


def verify(file: Path, source: Source) -> None:
    if source.sha256 and (found := pooch.file_hash(file)) != source.sha256.lower():
        raise InputError(f"{file}: its SHA-256 is {found}, but {source.sha256} was declared.")


def _download(source: Source) -> Path:
    folder = cache_folder() / "downloads" / str(source.sha256).lower()
    folder.mkdir(parents=True, exist_ok=True)
    with FileLock(f"{folder}.lock"):
        for attempt in range(ATTEMPTS):
            time.sleep(attempt)
            bar = meter("downloading", total=1, unit="B", unit_scale=True)
            try:
                downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**20, timeout=60)
                file = pooch.retrieve(
                    source.url, source.sha256, source.file_name, folder, downloader=downloader
                )
                return Path(file)
            except ValueError:
                cause = "what came does not have the declared SHA-256"
            except OSError as error:
                cause = str(error)
            logger.warning("Attempt %d of %d failed.", attempt + 1, ATTEMPTS)
    raise InputError(
        f"{source.url} could not be downloaded ({cause}); "
        f"if you have {source.file_name}, name its folder with `--config mirror=DIR`."
    )
