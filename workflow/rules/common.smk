# The plan, and the names that all rules use.

import json
import shlex
import sys
from contextlib import contextmanager
from functools import partial

from noisymt import sizing, step
from noisymt.corpora.test_sets import CLEAN, NOISED, VARIANTS
from noisymt.errors import InputError
from noisymt.ownership import Ownership
from noisymt.plan import Plan, one_of
from noisymt.settings import NAME_PATTERN
from noisymt.study import COPY_SOURCE
from noisymt.text import fingerprint


@contextmanager
def stopping_at_a_mistake():
    try:
        yield
    except InputError as error:
        sys.exit(f"Error: {error}")


with stopping_at_a_mistake():
    PLAN = Plan(config)
    OWNERSHIP = Ownership(PLAN)
    OWNERSHIP.check()

MACHINE, EXPERIMENT, LAYOUT = PLAN.machine, PLAN.experiment, PLAN.layout
CORPORA, SYSTEMS = EXPERIMENT.corpora, EXPERIMENT.systems
memory, minutes = sizing.memory, partial(sizing.minutes, limit=MACHINE.max_runtime)

# Commands name these as variables, not params, so that changing them reruns nothing.
STEP = f"{shlex.quote(sys.executable)} -m noisymt.step"
OUT, DEVICE = LAYOUT.root.as_posix(), MACHINE.device
THIS_MACHINE = MACHINE.as_json("mirror", "sources")
KEEP_MEMORY = " ".join(map("=".join, step.KEEP_MEMORY.items()))
MOSES_JSON = "null"  # Unless Moses's rules find it.

# The slang file is known by its content, and is no input: reinstalling must retrain nothing.
SLANG = EXPERIMENT.slang or []
SLANG_CONTENT = fingerprint(SLANG) if SLANG else ""

# A kind's rules may add files that need the network, and checks of the jobs that are to run.
NETWORK_FILES, BEFORE_ANY_JOB = [], []


def source_files(*names):
    """A download is known by its checksum, so its date does not count."""
    return [(ancient if name in PLAN.downloads else str)(PLAN.source_file(name)) for name in names]


wildcard_constraints:
    source=NAME_PATTERN,
    corpus=one_of(CORPORA),
    test=one_of(EXPERIMENT.tests),
    text=one_of(EXPERIMENT.texts()),
    vocabulary=one_of(EXPERIMENT.vocabularies),
    system=one_of(PLAN.runnable),
