"""How a rule calls the package: `python -m noisymt.step LOG MODULE:FUNCTION --ARGUMENT VALUE...`

The function's annotations say how to read each value: settings come as JSON, lists as several
values, and an optional path as one or none. Everything printed goes to the log. Progress and
users' errors reach the terminal too.
"""

import argparse
import gc
import inspect
import logging
import os
import re
import sys
import threading
import time
import typing
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from pydantic import TypeAdapter

from noisymt.core.errors import InputError, describe, explaining_a_lack_of_memory
from noisymt.core.paths import RUN_VARIABLE
from noisymt.core.progress import logger

# A neural job's environment. glibc would otherwise map and unmap every large tensor at every step.
KEEP_MEMORY = {"MALLOC_MMAP_THRESHOLD_": str(2**30), "MALLOC_TRIM_THRESHOLD_": str(2**31)}


def parse_arguments(function: Callable[..., None], words: list[str]) -> dict[str, Any]:
    parser = argparse.ArgumentParser(allow_abbrev=False)
    for name, parameter in inspect.signature(function).parameters.items():
        kind = parameter.annotation
        if typing.get_origin(kind) is list:
            parser.add_argument(f"--{name}", nargs="*", default=[], type=typing.get_args(kind)[0])
        elif kind == Path | None:
            parser.add_argument(f"--{name}", nargs="?", type=Path)
        elif typing.get_origin(kind) is typing.Literal:
            parser.add_argument(f"--{name}", required=True, choices=typing.get_args(kind))
        elif kind in (str, int, Path):
            parser.add_argument(f"--{name}", required=True, type=kind)
        else:
            parser.add_argument(f"--{name}", required=True, type=TypeAdapter(kind).validate_json)
    return vars(parser.parse_args(words))


def redirect_output(log: Path) -> None:
    terminal = logging.StreamHandler(os.fdopen(os.dup(2), "w"))
    terminal.setFormatter(logging.Formatter(f"[{log.parent.name} {log.stem}] %(message)s"))
    logger.addHandler(terminal)
    # By descriptor, to catch what C++ libraries and subprocesses print.
    with log.open("w") as file:
        os.dup2(file.fileno(), 1)
        os.dup2(file.fileno(), 2)
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(message)s")


def errors_in(log: Path) -> list[str]:
    """The user's errors that `main` wrote there."""
    text = log.read_text("utf-8", errors="replace") if log.exists() else ""
    return re.findall(r"^[\d-]+ [\d:,]+ (Error: .*)", text, re.MULTILINE)


def log_error(log: Path, error: InputError | OSError) -> None:
    """Adds an error from outside the job, in the form that `errors_in` finds."""
    with suppress(OSError), log.open("a", encoding="utf-8") as file:
        print(time.strftime("%Y-%m-%d %H:%M:%S"), f"Error: {describe(error)}", file=file)


def end_with_the_run(saved: Path) -> None:
    """A job that outlives its run could write no result, so it frees its core or GPU."""
    while saved.exists():
        time.sleep(2)
    os._exit(1)


def main(log: str, call: str, *words: str) -> None:
    redirect_output(Path(log))
    try:
        gc.disable()  # Imports make many objects and little garbage, so collecting wastes time.
        with explaining_a_lack_of_memory():
            function = resolve_name(f"noisymt.{call}")
            gc.freeze()
            gc.enable()
            function(**parse_arguments(function, list(words)))
    except (InputError, OSError) as error:
        logger.error("Error: %s", describe(error))
        sys.exit(1)
    except Exception:
        logger.exception("Unexpected failure")
        sys.exit(1)


if __name__ == "__main__":
    gc.set_threshold(10_000)
    if saved := os.environ.get(RUN_VARIABLE):
        threading.Thread(target=end_with_the_run, args=[Path(saved)], daemon=True).start()
    main(*sys.argv[1:])
    # The job's files are closed by now, and unloading torch or pandas would take a tenth of a job.
    sys.stdout.flush()
    os._exit(0)
