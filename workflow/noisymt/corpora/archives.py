"""Reading a file, or one member of an archive. Nothing is ever written where an archive says."""

import io
import sys
import tarfile
import zipfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, Self, cast

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import DECOMPRESSORS, MAX_LINE_CHARACTERS, decode_lines, refusing_damage

# Text compresses three- to tenfold, so this stops only archives that expand without bound.
MAX_EXPANSION = 100
ALWAYS_ALLOWED_BYTES = 16 * 2**20
MAX_TAR_MEMBERS = 20_000  # A tar archive has no index, so each one is read in turn.

_OTHERWISE = ", or name its encoding, as in `encoding: cp1252` or `encoding: utf-16`"
_TAR_ENDINGS = (".tar", ".tgz", ".tar.gz", ".tar.bz2", ".tar.xz")


def display_name(path: Path, member: str | None) -> str:
    return f"{path} (member {member})" if member else str(path)


def lines_of(path: Path, member: str | None = None, encoding: str = "utf-8") -> Iterator[str]:
    try:
        with open_bytes(path, member) as stream:
            yield from decode_lines(stream, display_name(path, member), encoding, _OTHERWISE)
    except UnicodeError as error:
        raise InputError(f"{display_name(path, member)}: {error}.") from None


@contextmanager
def open_bytes(path: Path, member: str | None) -> Iterator[IO[bytes]]:
    """The path `-` is standard input."""
    with _refusing_damage(path), ExitStack() as stack:
        file = stack.enter_context(sys.stdin.buffer if str(path) == "-" else path.open("rb"))
        stream = stack.enter_context(_unpacked(file, path, member, stack))
        yield file if stream is file else io.BufferedReader(_Limited(stream, file, path))


class _Limited(io.RawIOBase):
    """A compressed file does not declare its size, so this counts.

    It unpacks a whole block before it gives any, as that is far quicker than to use the lines.
    """

    def __init__(self, stream: IO[bytes], packed: IO[bytes], path: Path) -> None:
        self.stream, self.packed, self.path = stream, packed, path
        self.block, self.expanded = io.BytesIO(), 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        if size := self.block.readinto(buffer):
            return size
        self.block = io.BytesIO(data := self.stream.read(ALWAYS_ALLOWED_BYTES + 1))
        self.expanded += len(data)
        used = self.packed.tell() if self.packed.seekable() else 0
        require_bounded(self.expanded, used, self.path)
        return self.block.readinto(buffer)


class _TarEntry(tarfile.TarInfo):
    @classmethod
    def frombuf(cls, *arguments: Any) -> Self:
        """tarfile reads the whole of a long name, or of other metadata, into memory."""
        entry = super().frombuf(*arguments)
        if not entry.isfile() and entry.size > MAX_LINE_CHARACTERS:
            raise tarfile.ReadError
        return entry


def _as_tar(file: IO[bytes]) -> tarfile.TarFile:
    return tarfile.open(fileobj=file, tarinfo=_TarEntry)


@contextmanager
def open_tar(path: Path) -> Iterator[Iterator[tuple[str, IO[bytes]]]]:
    """Each regular file's name and content, in one pass."""
    with _refusing_damage(path), path.open("rb") as file, _as_tar(file) as archive:
        yield _tar_files(path, archive)


def is_what_its_name_says(path: Path, name: str) -> bool:
    """Whether a file that is named as an archive begins as one."""
    if name.lower().endswith(".zip"):
        return zipfile.is_zipfile(path)
    return not name.lower().endswith(_TAR_ENDINGS) or tarfile.is_tarfile(path)


def _unpacked(file: IO[bytes], path: Path, member: str | None, stack: ExitStack) -> IO[bytes]:
    name = path.name.lower()
    if name.endswith(".zip"):
        return _zip_member(path, stack.enter_context(zipfile.ZipFile(file)), member)
    if name.endswith(_TAR_ENDINGS):
        return _tar_member(path, stack.enter_context(_as_tar(file)), member)
    if member:
        raise InputError(f"{path}: only a zip or tar archive has a `member`.")
    if name.endswith((".zst", ".7z", ".rar")):
        raise InputError(f"{path}: only gzip, bzip2, xz, zip and tar are read; unpack it.")
    decompressor = DECOMPRESSORS.get(Path(name).suffix)
    return decompressor(file, "rb") if decompressor else file


def _zip_member(path: Path, archive: zipfile.ZipFile, member: str | None) -> IO[bytes]:
    files = [entry.filename for entry in archive.infolist() if not entry.is_dir()]
    if member not in files:
        raise _no_such_member(path, member, files)
    entry = archive.getinfo(member)
    require_bounded(entry.file_size, min(entry.compress_size, path.stat().st_size), path)
    try:
        return archive.open(member)
    except RuntimeError:
        raise InputError(f"{path}: it is encrypted, or packed in a rare way; unpack it.") from None


def _tar_member(path: Path, archive: tarfile.TarFile, member: str | None) -> IO[bytes]:
    files = []
    for name, stream in _tar_files(path, archive):
        if member and Path(name) == Path(member):
            return stream
        files.append(name)
    raise _no_such_member(path, member, files)


def _tar_files(path: Path, archive: tarfile.TarFile) -> Iterator[tuple[str, IO[bytes]]]:
    for number, entry in enumerate(archive, 1):
        if number > MAX_TAR_MEMBERS:
            raise InputError(
                f"{path}: it has more than the limit of {MAX_TAR_MEMBERS:,} members; unpack it."
            )
        # Passing over a member means expanding it too.
        require_bounded(entry.offset_data + entry.size, path.stat().st_size, path)
        if entry.isfile():
            yield entry.name, cast(IO[bytes], archive.extractfile(entry))


def require_bounded(expanded: int, packed: int, name: Path | str) -> None:
    if expanded > max(ALWAYS_ALLOWED_BYTES, MAX_EXPANSION * packed):
        raise InputError(
            f"{name}: it expands past the limit of {MAX_EXPANSION} times its size; "
            "if you trust it, unpack it and name the unpacked file."
        )


def _refusing_damage(path: Path) -> AbstractContextManager[None]:
    message = f"{path}: the archive is damaged, or is not what its name says."
    return refusing_damage(message, zipfile.BadZipFile, tarfile.TarError)


def _no_such_member(path: Path, member: str | None, files: list[str]) -> InputError:
    if member:
        return InputError(f"{path}: it has no member '{member}'; {suggest(member, files)}")
    return InputError(f"{path}: name the `member` to read, such as {', '.join(files[:3])}.")
