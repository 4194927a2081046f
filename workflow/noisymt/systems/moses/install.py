"""Where Moses is: in a folder of this machine, or in a folder of an image."""

import hashlib
import os
import re
import shlex
import shutil
import subprocess
import tempfile
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.machine import Machine
from noisymt.core.paths import cache_folder
from noisymt.core.settings import Settings

DECODER = "bin/moses"
FILTER = "scripts/training/filter-model-given-input.pl"
# All that training and decoding call, under Moses's folder and on the PATH.
PROGRAMS = (
    DECODER,
    *(f"bin/{name}" for name in ("lmplz", "build_binary", "extract", "score", "consolidate")),
    *(f"bin/{name}" for name in ("lexical-reordering-score", "extractor", "evaluator")),
    *(f"bin/{name}" for name in ("kbmira", "mert", "pro")),
    FILTER,
    "scripts/training/train-model.perl",
    "scripts/training/mert-moses.pl",
    "scripts/generic/extract-parallel.perl",
    "scripts/generic/score-parallel.perl",
)
TOOLS = ("perl", "gzip", "grep", "sed", "sort", "split")
LIST_MISSING = 'for program; do test -x "$(type -P "$program")" || echo "$program"; done'


class Moses(Settings):
    folder: Path
    image: str | None = None
    apptainer_arguments: str = ""

    def path(self, program: str) -> str:
        return str(self.folder / program if self.image else self.folder.absolute() / program)

    def launcher(self, scratch: Path) -> list[str]:
        """What goes before a program that starts in a model's folder and uses `scratch`."""
        if not self.image:
            for program in (DECODER, FILTER):
                if not (self.folder / program).is_file():
                    raise InputError(f"{self.folder} is not a Moses install: it has no {program}.")
            return []
        image = self.image if "://" in self.image else str(Path(self.image).absolute())
        # The model is bound as `.`, because its own path may hold a colon or a comma.
        binds = ["--bind", f".:/mnt,{scratch}", "--pwd", "/mnt"]
        return [_runtime(), "exec", *shlex.split(self.apptainer_arguments), *binds, image]

    def check(self) -> None:
        """Refuse an install or image that could not train and decode."""
        wanted = [*map(self.path, PROGRAMS), *TOOLS]
        with tempfile.TemporaryDirectory() as scratch:
            command = [*self.launcher(Path(scratch)), "bash", "-c", LIST_MISSING, "bash", *wanted]
            run = subprocess.run(command, cwd=scratch, capture_output=True, text=True)
        if run.returncode:
            raise InputError(f"{self.image} does not run: {run.stderr.strip()}")
        if missing := run.stdout.replace(self.path("") + "/", "").split():
            raise InputError(f"Moses, in {self.folder}, lacks: {' '.join(missing)}.")


def find(machine: Machine, results: Path, apptainer_arguments: str | None) -> Moses | None:
    """The arguments are None unless the run may use images."""
    if machine.moses:
        return Moses(folder=machine.moses.absolute())
    if apptainer_arguments is None:
        return None
    # Snakemake binds only the checkout, and the results may lie elsewhere.
    for variable in ("APPTAINER_BIND", "SINGULARITY_BIND"):
        binds = [os.environ.get(variable), str(results.resolve()), os.path.abspath(results)]  # noqa: PTH100
        os.environ[variable] = ",".join(dict.fromkeys(filter(None, binds)))
    image = str(pulled_image(machine) or Path(machine.moses_image).expanduser())
    return Moses(
        folder=machine.moses_in_image, image=image, apptainer_arguments=apptainer_arguments
    )


def pulled_image(machine: Machine) -> Path | None:
    """Where the image is kept, if it is given by its address."""
    digest = hashlib.sha256(machine.moses_image.encode()).hexdigest()[:16]
    return cache_folder() / f"images/moses-{digest}.sif" if "://" in machine.moses_image else None


def require(moses: Moses | None, machine: Machine, results: Path) -> None:
    """Checks Moses before a run. If it were a Snakemake rule, each rerun would retrain."""
    if not moses:
        raise InputError(
            "this run needs Moses. Add `--sdm apptainer` to use an image, or name your "
            "install with `--config moses=DIR`. `--config engine=thot` uses Thot in its place."
        )
    for key, path in (("results", results.resolve()), ("moses", moses.folder)):
        if unsafe := re.search(r"[^\w/.+@-]", str(path)):
            raise InputError(
                f"config: {key}: Moses's scripts cannot work with the {unsafe[0]!r} in {path}; "
                "name another folder."
            )
    if moses.image and not Path(moses.image).exists():
        if not pulled_image(machine):
            raise InputError(f"config: moses_image: there is no file {moses.image}.")
        pull(machine.moses_image, Path(moses.image))
    moses.check()


def pull(address: str, image: Path) -> None:
    image.parent.mkdir(parents=True, exist_ok=True)
    partial = image.with_suffix(".partial")
    if subprocess.run([_runtime(), "pull", "--force", partial, address]).returncode:
        raise InputError(f"config: moses_image: {address} could not be pulled.")
    partial.rename(image)


def _runtime() -> str:
    if runtime := shutil.which("apptainer") or shutil.which("singularity"):
        return runtime
    raise InputError("To run Moses in an image, `apptainer` must be on the PATH.")
