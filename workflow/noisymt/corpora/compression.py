"""Large text files are kept compressed, and small ones stay easy to look at."""

import gzip
import shutil
from pathlib import Path

LARGE_BYTES = 64 * 2**20


def as_stored(path: Path) -> Path:
    compressed = path.with_name(f"{path.name}.gz")
    return compressed if compressed.exists() else path


def compress_large(folder: Path, over: int | None = None) -> None:
    for path in [path for path in folder.iterdir() if path.stat().st_size > (over or LARGE_BYTES)]:
        # With no date in it, because checkpoints are filed under their data's checksums.
        packed = gzip.GzipFile(f"{path}.gz", "wb", compresslevel=3, mtime=0)
        with path.open("rb") as plain, packed:
            shutil.copyfileobj(plain, packed)
        path.unlink()


def unpack(file: Path, folder: Path) -> None:
    """Puts the file in `folder` as it was before `compress_large`."""
    if file.suffix != ".gz":
        return (folder / file.name).symlink_to(file.absolute())
    with gzip.open(file) as packed, (folder / file.stem).open("wb") as plain:
        shutil.copyfileobj(packed, plain)
