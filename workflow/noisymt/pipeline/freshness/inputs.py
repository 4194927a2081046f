"""The user's inputs that lie among the results, such as an output that is kept as a baseline."""

from collections.abc import Iterable, Iterator
from functools import cache
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.layout import RECORDS
from noisymt.pipeline.freshness.recipes import Recipes
from noisymt.pipeline.freshness.records import files_in, walk
from noisymt.pipeline.freshness.removal import is_there
from noisymt.pipeline.plan import Plan

# Any run may replace what these hold, whatever the experiment declares.
_SCRATCH = ("work", "logs", "benchmarks", "partial", RECORDS)


def check(plan: Plan, recipes: Recipes) -> None:
    """Refuses a run that could write over one of its own inputs."""
    root = plan.layout.root
    for file in sorted(inputs_among(plan, [*walk(root), *files_in(plan.layout.runs)], root)):
        is_declared = any(map(recipes.job_of, [file, *file.parents]))
        if is_declared or file.relative_to(root).parts[0] in _SCRATCH:
            raise InputError(
                f"{plan.file} reads {file}, which its own runs may replace; "
                f"copy that out of {root}, and name the copy."
            )


def inputs_among(plan: Plan, files: Iterable[Path], root: Path) -> set[Path]:
    """Those that are inputs under any name, or that lie in a folder under `root` that is one."""
    inputs = {_identity(hop) for path in plan.own_paths() for hop in _hops(path)}

    @cache
    def is_input(path: Path) -> bool:
        return path != root and (_identity(path) in inputs or is_input(path.parent))

    return set(filter(is_input, filter(is_there, files)))


def _hops(path: Path) -> Iterator[Path]:
    """To remove any link on the way to a file is to remove the input."""
    yield path
    if path.is_symlink():
        yield from _hops(path.parent / path.readlink())


def _identity(path: Path) -> tuple[int, int, str]:
    """A file goes by its folder and its name, since a hard link elsewhere outlives its removal."""
    folder, name = (path, "") if path.is_dir() else (path.parent, path.name)
    stat = folder.stat()
    return stat.st_dev, stat.st_ino, name.casefold()  # Some file systems ignore case.
