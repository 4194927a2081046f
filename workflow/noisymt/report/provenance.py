"""The command that makes a page again, and the files and versions that it used."""

import hashlib
import json
import platform
import shutil
import subprocess
from collections.abc import Iterable
from functools import cache
from importlib.metadata import distribution, distributions
from pathlib import Path

from noisymt.core.lines import checksum
from noisymt.core.paths import ROOT
from noisymt.report.commands import Command
from noisymt.report.formats import render
from noisymt.report.keys import HIDDEN
from noisymt.report.page import PROVENANCE, Block
from noisymt.report.table import NONE, Entry, Table
from noisymt.report.wording import listed

SCORING = ("noisymt", "sacrebleu", "scipy")


def command_block(command: Command, tables: Iterable[Table] = (), settings: str = "") -> Block:
    """`settings` are an experiment's, as YAML."""
    notes = ["Run this in the folder where it was first run."]
    if command.in_memory:
        notes.append(f"Python must first be given {listed([*command.in_memory])} again.")
    if HIDDEN in command.text + settings:
        notes.append(f"{HIDDEN} stands for what may be a key; put that back.")
    shown = {"command": command.text, "notes": notes, "tables": tables, "settings": settings}
    return Block(PROVENANCE, render("command.html", **shown))


def files_table(files: Iterable[Path]) -> Table:
    """What came through a pipe cannot be read again."""
    rows: list[list[Entry]] = [
        [str(file), checksum(file) if file.is_file() and str(file) != "-" else NONE]
        for file in dict.fromkeys(files)
    ]
    note = "Each checksum is the one that sha256sum prints for the whole file."
    return Table("Files", ["file", "SHA-256"], rows, 2, wraps=True, notes=[note])


def checksum_of_lines(lines: Iterable[object]) -> str:
    """That of a plain file of them."""
    return hashlib.sha256("".join(f"{line}\n" for line in lines).encode()).hexdigest()


@cache
def versions(libraries: tuple[str, ...] = SCORING) -> dict[str, str]:
    installed = {d.name: d.version for name in libraries for d in distributions(name=name)}
    return {"commit": _commit(), "Python": platform.python_version(), **installed}


def versions_table(software: dict[str, str]) -> Table:
    rows: list[list[Entry]] = [list(pair) for pair in software.items()]
    return Table("Commit and versions", ["software", "version"], rows, text_columns=2)


def _commit() -> str:
    if not (shutil.which("git") and (ROOT / ".git").exists()):
        installed_from = json.loads(distribution("noisymt").read_text("direct_url.json") or "{}")
        return str(installed_from.get("vcs_info", {}).get("commit_id", "not known"))
    command = ["git", "describe", "--always", "--abbrev=12", "--dirty=, with changes"]
    described = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    return described.stdout.strip() or "not known"
