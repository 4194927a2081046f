"""Moses's decoder, on tables that are first filtered to the lines at hand."""

import os
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import decode_lines, write_lines
from noisymt.core.progress import logger, progress
from noisymt.robust.drafts import Segment
from noisymt.subwords import UNKNOWN
from noisymt.systems.base import Runtime
from noisymt.systems.moses import MOSES_UNKNOWN
from noisymt.systems.moses.install import DECODER, FILTER
from noisymt.systems.phrase_based import PhraseBased

CONFIGURATION = "moses.ini"  # Its paths are relative to the model's folder.
# The lines that training writes. Moses's scripts hand a path to the shell, and other sections
# would have it write files, so a folder from someone else may hold no more than this.
_SETTING = re.compile(
    r"|\[(input-factors|mapping|distortion-limit|feature|weight)\]|\d+|0 T 0"
    r"|((Unknown)?WordPenalty|PhrasePenalty|Distortion|PhraseDictionaryMemory|LexicalReordering"
    r"|KENLM)( [a-z-]+=\w[\w.-]*)*|\w+=( [\d.e+-]+)+",
    re.ASCII,
)
_PHRASE = re.compile(r"(.*?) ?\|(\d+)-\d+\| ?")


class Decoder:
    def __init__(self, folder: Path, system: PhraseBased, runtime: Runtime) -> None:
        if not (moses := runtime.moses):
            raise InputError(
                f"{folder} is a Moses system; give --moses DIR or --moses-image IMAGE."
            )
        self.model = folder / layout.MODEL
        check_configuration(self.model / CONFIGURATION)
        self.moses = moses
        self.options = [
            *("-search-algorithm", "1", "-cube-pruning-pop-limit", str(system.decoding.beam)),
            *("-threads", os.environ.get("OMP_NUM_THREADS", "1"), "-v", "0"),
            *("-report-segmentation", "-mark-unknown", "-unknown-word-prefix", MOSES_UNKNOWN),
        ]

    def decode(self, sources: list[list[str]]) -> list[Segment]:
        if not sources:
            return []
        with tempfile.TemporaryDirectory(prefix="noisymt-") as name:
            scratch = Path(name)
            text, filtered = scratch / "source", scratch / "filtered"
            write_lines(text, map(" ".join, sources))
            list(self._run(scratch, FILTER, filtered, CONFIGURATION, text, "-noStripXml"))
            given = ["-f", filtered / CONFIGURATION, "-i", text, *self.options]
            lines = list(progress(self._run(scratch, DECODER, *given), "decoding", len(sources)))
        return [parse(source, line) for source, line in zip(sources, lines, strict=True)]

    def _run(self, scratch: Path, program: str, *arguments: object) -> Iterator[str]:
        command = [*self.moses.launcher(scratch), self.moses.path(program), *map(str, arguments)]
        with (scratch / "log").open("w+", errors="replace") as log:
            run = subprocess.Popen(command, cwd=self.model, stdout=subprocess.PIPE, stderr=log)
            assert run.stdout
            with run:
                yield from decode_lines(run.stdout, program)
            if run.returncode:
                log.seek(0)
                logger.warning("".join(log.readlines()[-5:]).strip())
                raise InputError(f"Moses's {program} failed, with exit code {run.returncode}.")


def check_configuration(file: Path) -> None:
    for number, line in enumerate(file.read_bytes().decode("latin-1").split("\n"), 1):
        if not _SETTING.fullmatch(line.rstrip(" ")):
            raise InputError(
                f"{file}, line {number}: noisymt's training does not write such a line, and Moses "
                "could run it as a command, so this system is not opened."
            )


def parse(source: list[str], line: str) -> Segment:
    """`line` has each phrase before its source span, as in `▁the ▁cat |0-1| %%😀 |2-2|`."""
    output: list[str] = []
    links = []
    for phrase, first in _PHRASE.findall(line):
        for piece in phrase.split():
            if piece == MOSES_UNKNOWN + source[int(first)]:  # Copied, for want of a translation.
                links.append((int(first), len(output)))
            output.append(UNKNOWN if piece.startswith(MOSES_UNKNOWN) else piece)
    return Segment(source, output, links)
