"""Getting a source's file, from the user's own copy, the cache or the network."""

import hashlib
import time
from pathlib import Path
from typing import Any

import pooch
from filelock import FileLock

from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.lines import checksum, write_json
from noisymt.core.machine import Machine
from noisymt.core.paths import cache_folder
from noisymt.core.progress import logger, meter
from noisymt.corpora.archives import is_what_its_name_says
from noisymt.corpora.seen import first_seen
from noisymt.corpora.settings import Source

ATTEMPTS = 4
ALGORITHMS = {"sha256": "SHA-256", "md5": "MD5"}


def fetch_source(name: str, source: Source, machine: Machine, root: Path, link: Path) -> None:
    place = Layout(root).download(name, source.file_name)
    link.symlink_to(fetch(source, machine.copies(name, source.mirrored_as), place).resolve())


def fetch(
    source: Source, copies: list[Path], link: Path, option: str = "--config mirror=DIR"
) -> Path:
    """The first of `copies` that exists, or else a download.

    A source with no checksum has the first one seen recorded beside `link`, its place in results.
    `option` is how the user names a folder of copies.
    """
    record = Layout.seen(link)
    if not source.checksum and (first := first_seen(link)) and first.url != source.url:
        record.unlink()
    file = next(filter(Path.is_file, copies), None) or _download(source, link, option)
    verify(file, source, link)
    if not _expected(source, link):
        write_json(record, {"url": source.url, "sha256": (seen := checksum(file))})
        logger.info("It has no declared checksum. Its SHA-256 is %s, which is now recorded.", seen)
    return file


def located(sources: dict[str, Source], files: list[Path]) -> dict[str, Source]:
    """Each source with the path of its local copy, which is checked."""
    copies = list(zip(sources.items(), files, strict=True))
    for (_, source), file in copies:
        verify(file, source)
    return {name: source.model_copy(update={"path": file}) for (name, source), file in copies}


def verify(file: Path, source: Source, link: Path | None = None) -> None:
    """`link` is the file's place in the results, if the file itself lies elsewhere."""
    link = link or file
    if expected := _expected(source, link):
        algorithm, digest = expected
        if (actual := pooch.file_hash(file, algorithm)) != digest:
            raise InputError(
                f"{file}: its {ALGORITHMS[algorithm]} is {actual}, "
                f"but {digest} was {_origin(source, link)}."
            )


def _expected(source: Source, link: Path) -> tuple[str, str] | None:
    return source.checksum or (("sha256", first.sha256) if (first := first_seen(link)) else None)


def _origin(source: Source, link: Path) -> str:
    return "declared" if source.checksum else f"recorded in {Layout.seen(link)}"


def _download(source: Source, link: Path, option: str) -> Path:
    key = source.checksum[1] if source.checksum else _hash_of_address(source)
    folder = cache_folder() / "downloads" / key
    folder.mkdir(parents=True, exist_ok=True)
    expected = _expected(source, link)

    def download(url: str, unfinished: str, fetcher: Any) -> None:
        bar = meter("downloading", total=1, unit="B", unit_scale=True)
        downloader = pooch.HTTPDownloader(progressbar=bar, chunk_size=2**20, timeout=60)
        downloader(url, unfinished, fetcher)
        if not expected and not is_what_its_name_says(Path(unfinished), source.file_name):
            raise OSError("what came is not the archive that its name says")

    with FileLock(f"{folder}.lock"):
        for attempt in range(ATTEMPTS):
            time.sleep(attempt)
            try:
                known = expected and ":".join(expected)
                return Path(
                    pooch.retrieve(source.url, known, source.file_name, folder, downloader=download)
                )
            except ValueError:
                cause = f"what came does not have the checksum that was {_origin(source, link)}"
            except OSError as error:
                cause = str(error)
            logger.warning("Attempt %d of %d failed.", attempt + 1, ATTEMPTS)
    raise InputError(
        f"{source.url} could not be downloaded ({cause}); "
        f"if you have {source.file_name}, name its folder with `{option}`."
    )


def _hash_of_address(source: Source) -> str:
    return hashlib.sha256(str(source.url).encode()).hexdigest()
