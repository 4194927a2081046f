# The experiment, and the helpers that all rules use.

import atexit
import functools
import hashlib
import json
import re
import shlex
import sys

from noisymt import step
from noisymt.errors import InputError, suggest
from noisymt.experiment.analysis import CLEAN, NOISED, VARIANTS
from noisymt.experiment.base import NAME_PATTERN
from noisymt.experiment.load import find_experiment, load_experiment, load_machine
from noisymt.experiment.schema import COPY_SOURCE
from noisymt.experiment.tables import BUILT_IN

try:
    MACHINE = load_machine(config)
    EXPERIMENT_FILE = find_experiment(MACHINE.experiment)
    EXPERIMENT = load_experiment(EXPERIMENT_FILE, MACHINE.engine)
except InputError as error:
    sys.exit(f"Error: {error}")

for name in MACHINE.sources:
    downloads = [known for known, source in EXPERIMENT.sources.items() if source.url]
    if name not in downloads:
        sys.exit(
            f"Error: config: sources: there is no download '{name}'; {suggest(name, downloads)}"
        )

OUT = (MACHINE.results / EXPERIMENT_FILE.stem).as_posix()

# Commands name these as variables, not params, so that changing them reruns nothing.
STEP = f"{shlex.quote(sys.executable)} -m noisymt.step"
DEVICE = MACHINE.device
ENGINE = json.dumps(MACHINE.engine)
THIS_MACHINE = MACHINE.as_json("mirror", "sources")

NEURAL = ("seq2seq", "transformer", "multitask")

TOKENISER = EXPERIMENT.languages.target_tokeniser
BORROWERS = EXPERIMENT.borrowers()

KEEP_MEMORY = " ".join(map("=".join, step.KEEP_MEMORY.items()))


@functools.cache
def fingerprint(path):
    """Of the size and the first 64 MiB, so that planning stays quick."""
    with path.open("rb") as file:
        return f"{path.stat().st_size}-{hashlib.sha256(file.read(2**26)).hexdigest()[:16]}"


def one_of(names):
    """A wildcard constraint."""
    return "|".join(map(re.escape, names)) or "(?!)"


def systems_of(*kinds):
    return one_of(name for name, system in EXPERIMENT.systems.items() if system.kind in kinds)


def system_of(wildcards):
    return EXPERIMENT.systems[wildcards.system]


def has_model(name):
    return name in EXPERIMENT.systems and EXPERIMENT.systems[name].kind != "translations"


def training_seed(wildcards):
    return EXPERIMENT.seed_of(wildcards.system)


def systems_by(engine):
    return [name for name, s in EXPERIMENT.systems.items() if getattr(s, "engine", None) == engine]


def noise_rates(wildcards):
    return EXPERIMENT.tests[wildcards.test].noise_rates


def corpus_folder(name):
    return f"{OUT}/corpora/{name}"


def end_with_the_users_errors():
    """Snakemake's own account of a failure buries them, and on a cluster they are only in logs."""
    logs = [Path(log) for job in workflow.scheduler.failed for log in job.log]
    if errors := sorted({error for log in logs for error in step.errors_in(log)}):
        atexit.register(print, "", *errors, sep="\n", file=sys.stderr)


wildcard_constraints:
    source=NAME_PATTERN,
    corpus=one_of(EXPERIMENT.corpora),
    test=one_of(EXPERIMENT.tests),
    vocabulary=one_of(EXPERIMENT.vocabularies),
    text=one_of(EXPERIMENT.texts()),
    system=one_of(filter(has_model, EXPERIMENT.systems)),
    table=one_of([*EXPERIMENT.tables, *BUILT_IN]),
