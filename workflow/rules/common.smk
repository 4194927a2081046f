# The plan, and the names that all rules use.

import gc
import json
import shlex
import sys
from functools import partial

gc.set_threshold(100_000)  # Loading makes many objects and little garbage.

from scheduling import Scheduling, stopping_at_an_error

from noisymt.pipeline import sizing
from noisymt import step
from noisymt.corpora.test_sets import CLEAN, NOISED, STRESSED, VARIANTS
from noisymt.pipeline.freshness.run import begin, join
from noisymt.pipeline.plan import one_of
from noisymt.core.settings import NAME_PATTERN
from noisymt.experiment.study import COPY_SOURCE

with stopping_at_an_error():
    RUN = begin(config) if workflow.is_main_process else join()

PLAN = RUN.plan
MACHINE, EXPERIMENT, LAYOUT = PLAN.machine, PLAN.experiment, PLAN.layout
CORPORA, TESTS, SYSTEMS = EXPERIMENT.corpora, EXPERIMENT.tests, EXPERIMENT.systems
memory, minutes = sizing.memory, partial(sizing.minutes, limit=MACHINE.max_runtime)
# For a job that gains only somewhat from more than one, and so gets them only among many cores.
SPARE_THREADS = min(3, max(1, (workflow.resource_settings.cores or 1) // 5))

# A rule's inputs and params are recorded, and a change to one reruns it. What only says how the
# work is done is an `ancient` input, the param `unrecorded`, or one of these variables.
# The param `revision` is recorded only for the jobs that have one.
STEP = f"{shlex.quote(sys.executable)} -m noisymt.step"
OUT, DEVICE = LAYOUT.root.as_posix(), MACHINE.device
THIS_MACHINE = MACHINE.as_json("mirror", "sources")
KEEP_MEMORY = " ".join(map("=".join, step.KEEP_MEMORY.items()))
MOSES_JSON = "null"  # Unless Moses's rules find it.

SLANG = EXPERIMENT.slang or []

# A kind's rules may add files that need the network, and checks of the jobs that are to run.
NETWORK_FILES, BEFORE_ANY_JOB = [], []


wildcard_constraints:
    source=NAME_PATTERN,
    corpus=one_of(CORPORA),
    test=one_of(EXPERIMENT.tests),
    text=one_of(EXPERIMENT.texts()),
    vocabulary=one_of(EXPERIMENT.vocabularies),
    system=one_of(PLAN.runnable),
