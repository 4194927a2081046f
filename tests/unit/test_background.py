import os
import subprocess
import sys

import pytest

from noisymt.core.background import forking, in_background
from noisymt.core.errors import InputError

pytestmark = pytest.mark.skipif(
    sys.platform != "linux" or len(os.sched_getaffinity(0)) < 2, reason="no task would fork"
)


def refuse():
    raise InputError("It is refused.")


def test_only_a_command_forks():
    with forking():
        assert in_background(os.getpid)() != os.getpid()
    assert in_background(os.getpid)() == os.getpid()


def test_a_tasks_error_reaches_its_caller():
    with forking(), pytest.raises(InputError, match="refused"):
        in_background(refuse)()


def test_an_error_does_not_wait_for_an_endless_task():
    script = """
import signal
from noisymt.core.background import forking, in_background
with forking():
    in_background(signal.pause)
    raise SystemExit(7)
"""
    ended = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=120)
    assert (ended.returncode, ended.stderr) == (7, b"")
