"""A command's folder, where one run's files replace an earlier run's, and no others."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import product
from pathlib import Path

from filelock import FileLock, Timeout

from noisymt.core.errors import DamagedRecord, InputError
from noisymt.core.lines import checksum, read_json, write_json, write_lines
from noisymt.evaluation.results import SHEETS
from noisymt.report.formats import FORMATS, markdown, render, save
from noisymt.report.page import Block, Finding, Heading, Section, write_page
from noisymt.report.plots import Plot, save_all
from noisymt.report.table import Table

OWN = ".noisymt"  # A folder with the checksums of what was written, a lock, and unfinished files.
_TOP = ("report.html", "findings.md", "stress.tsv", "lines.tsv", *(f"{s}.tsv" for s in SHEETS))


def check(out: Path, inputs: Iterable[Path] = (), names: Iterable[str] = ()) -> list[Path]:
    """The earlier run's files. It is refused if writing would lose an input, or a user's file.

    `names` are those of the files to be written, once they are known.
    """
    if out.exists() and not out.is_dir():
        raise InputError(f"{out} is a file; name a folder to write to.")

    def existing(names: Iterable[str]) -> set[Path]:
        return {out / name for name in names if os.path.lexists(out / name)}

    present = existing([*_TOP, *names])
    written = _written(out) if present else {}
    # A record names only files inside the folder, unless it has been tampered with.
    present |= {file for file in existing(written) if file.resolve().is_relative_to(out.resolve())}
    _require_no_input([*present, *(out / OWN).rglob("*")], inputs)
    for file in sorted(present):
        name = file.relative_to(out).as_posix()
        if not file.is_file() or checksum(file) != written.get(name):
            cause = (
                "has been changed since noisymt wrote it" if name in written else "is not noisymt's"
            )
            raise InputError(f"{file} {cause}; move it, or name another folder.")
    return sorted(present)


def _require_no_input(going: list[Path], inputs: Iterable[Path]) -> None:
    paths = [Path("/dev/stdin") if str(path) == "-" else path for path in inputs]
    for path, file in product(filter(os.path.exists, paths), sorted(filter(Path.exists, going))):
        if file.samefile(path):
            raise InputError(
                f"{file} is an input, and the report would replace it; name another folder."
            )


def _written(out: Path) -> dict[str, str]:
    if not (record := out / OWN / "written.json").exists():
        return {}
    try:
        return dict(read_json(record, dict[str, str]))
    except DamagedRecord:
        raise InputError(
            f"{record} is damaged, so noisymt cannot tell its own files from yours; "
            f"move {out}, or name another folder."
        ) from None


def saved_block(
    folder: Path, section: Section, table: Table, plots: Iterable[Plot], lead: int
) -> Block:
    """Saves a table in every format, and its figures."""
    if not table.is_empty:
        for ending in FORMATS:
            save(table, folder / f"tables/{table.name}.{ending}")
    html = render("table.html", table=table)
    return Block(section, html, save_all(plots, folder / "figures"), lead=lead)


def write_report(
    folder: Path, heading: Heading, findings: list[Finding], blocks: list[Block]
) -> None:
    write_lines(folder / "findings.md", [f"- {markdown(line)}" for line in findings])
    write_page(folder / "report.html", heading, findings, blocks, folder / "figures")


@contextmanager
def replacing(out: Path) -> Iterator[Path]:
    """Yields an empty folder, whose files go to `out` once they have all been written."""
    new = out / OWN / "new"
    try:
        with FileLock(out / OWN / "lock", timeout=0):
            shutil.rmtree(new, ignore_errors=True)
            new.mkdir()
            yield new
            files = {
                f.relative_to(new).as_posix(): f for f in sorted(new.rglob("*")) if f.is_file()
            }
            # The old files go first, so that a kill cannot leave two runs mixed.
            for file in check(out, names=files):
                file.unlink()
            write_json(out / OWN / "written.json", {name: checksum(f) for name, f in files.items()})
            for name, file in files.items():
                (out / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(file, out / name)
            shutil.rmtree(new)
    except Timeout:
        raise InputError(f"another command is writing to {out}.") from None
