"""Times all that users call: each command, Python and the pipeline. See docs/speed.md."""

import argparse
import json
import os
import shutil
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path
from statistics import median_low
from tempfile import TemporaryDirectory
from typing import NamedTuple

from timing import NOISYMT, Usage, measured, resized

from noisymt.core.paths import ROOT

# Each runs in a folder that `write_inputs` has filled.
READ = "import noisymt, pathlib; read = lambda f: pathlib.Path(f).read_text().splitlines()\n"
SCORE = "noisymt.score(read('suite/a/noisy/0.txt'), read('suite/a/ref.txt'))"
COMPARE = """
outputs = {file.stem: read(file) for file in pathlib.Path('suite/a/noisy').iterdir()}
noisymt.compare(outputs, source=read('suite/a/source.txt'), references=[read('suite/a/ref.txt')])
"""
TRANSLATE = "list(noisymt.load({folder!r}).translate(read({text!r})))"


class Task(NamedTuple):
    name: str
    command: Sequence[object]
    afresh: str = ""  # A folder that is deleted before each round.


def write_inputs(given: argparse.Namespace, lines: int, folder: Path) -> None:
    """A suite of two tests, an experiment on the first, and a text for each system."""
    outputs = {f"noisy/{n}.txt": file for n, file in enumerate(sorted(given.outputs.iterdir()))}
    files = {"source.txt": given.source, "ref.txt": given.reference} | outputs
    for step, test in enumerate("ab"):
        for name, file in files.items():
            resized(file, lines, folder / "suite" / test / name, step)
    resized(given.corrected, lines, folder / "corrected.txt")
    if given.text:
        resized(given.text, lines, folder / "text.txt")
    sources = {Path(name).stem.replace("source", "posts"): f"suite/a/{name}" for name in files}
    columns = {"noisy": {"source": "file-posts"}, "target": {"source": "file-ref"}}
    experiment = {
        "languages": dict(zip(["source", "target"], given.languages, strict=True)),
        "sources": {f"file-{name}": {"path": path} for name, path in sources.items()},
        "corpora": {"posts": {"read": columns}},
        "tests": {"posts": {}},
        "systems": {
            f"system-{n}": {"kind": "translations", "files": {"posts": {"source": f"file-{n}"}}}
            for n in range(len(outputs))
        },
    }
    (folder / "experiment.yaml").write_text(json.dumps(experiment))


def tasks(given: argparse.Namespace, size: int, folder: Path) -> Iterator[Task]:
    """In order, since some use what earlier ones have written."""
    source, reference, language = "suite/a/source.txt", "suite/a/ref.txt", given.languages[0]
    outputs = sorted((folder / "suite/a/noisy").iterdir())
    python, out = [sys.executable, "-c"], ["--out", "out"]

    def command(words: str, *arguments: object, case: str = "", afresh: str = "out") -> Task:
        name = f"`{words}`, {case}" if case else f"`{words}`"
        return Task(name, [NOISYMT, *words.split(), *arguments], afresh)

    yield command("score", "--ref", reference, *outputs)
    yield Task("`noisymt.score`, on one system", [*python, READ + SCORE])
    yield command("compare", "--source", source, "--ref", reference, *outputs, *out)
    yield Task("`noisymt.compare`, with no page", [*python, READ + COMPARE])
    yield command("compare --suite", "suite", *out, case="on two tests")
    copying = "{kind: command, run: [cat]}", "corrected.txt", "--languages", *given.languages
    stress = NOISYMT, "stress", *copying, "--lines", size, *out
    yield Task("`stress`, of `cat`", ["env", "NOISYMT_CACHE=answers", *stress], afresh="answers")
    pairs = "--noisy", source, "--clean", "corrected.txt", "--language", language
    yield command("learn", *pairs, "--out", "learnt", afresh="learnt")
    yield command("normalise", "learnt", source)
    yield command("add-noise --model", "learnt", "corrected.txt")
    yield command("add-noise --like", source, "--language", language, "corrected.txt")
    for system in map(Path.absolute, given.systems):
        yield command("translate", system, "text.txt", case=f"with `{system.name}`")
    for system in map(Path.absolute, given.systems[:1]):
        call = TRANSLATE.format(folder=str(system), text="text.txt")
        yield Task(f"`noisymt.load`, translating with `{system.name}`", [*python, READ + call])
    experiment = "--config", "experiment=experiment.yaml"
    yield command("run --dry-run", *experiment, afresh="results")
    yield command("run", *experiment, case="from nothing", afresh="results")
    yield command("run", *experiment, case="with nothing to do")


def timed(task: Task, checkout: Path, folder: Path, rounds: int) -> Usage:
    """Of the median round, by CPU time."""
    environment = os.environ | {"PYTHONPATH": str(checkout.absolute() / "workflow")}

    def once() -> Usage:
        if task.afresh:
            shutil.rmtree(folder / task.afresh, ignore_errors=True)
        return measured(*task.command, cwd=folder, env=environment)

    usages = {(usage := once()).cpu_seconds: usage for _ in range(rounds)}
    return usages[median_low(usages)]


def print_row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("source", type=Path, help="posts")
    parser.add_argument("corrected", type=Path, help="their corrected forms")
    parser.add_argument("reference", type=Path, help="their translations")
    parser.add_argument("outputs", type=Path, help="a folder of systems' translations")
    parser.add_argument("--languages", nargs=2, required=True, metavar=("SOURCE", "TARGET"))
    parser.add_argument("--systems", nargs="+", type=Path, default=[], help="trained systems")
    parser.add_argument("--text", type=Path, help="for those systems to translate")
    parser.add_argument("--lines", nargs="+", type=int, default=[500, 5000])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", nargs="+", default=[""], help="parts of rows' names")
    parser.add_argument("--checkout", type=Path, default=ROOT, help="another version, to time it")
    given = parser.parse_args()
    if given.systems and not given.text:
        parser.error("--systems needs --text")

    print_row("Work", *(f"{size:,} lines: seconds | CPU seconds | MB" for size in given.lines))
    print_row("---", *["--:"] * 3 * len(given.lines))
    with TemporaryDirectory() as name:
        folders = {size: Path(name, str(size)) for size in given.lines}
        for size, folder in folders.items():
            write_inputs(given, size, folder)
        for row in zip(*(tasks(given, *each) for each in folders.items()), strict=True):
            if any(part in row[0].name for part in given.only):
                usages = (
                    timed(task, given.checkout, folder, given.rounds)
                    for task, folder in zip(row, folders.values(), strict=True)
                )
                print_row(row[0].name, *("{:.1f} | {:.1f} | {:.0f}".format(*u) for u in usages))


if __name__ == "__main__":
    main()
