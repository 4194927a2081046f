"""The one error that users see."""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from difflib import get_close_matches
from pickle import UnpicklingError

CHECK_FAILED = 3  # An exit status. Bad input gives 1, and bad arguments 2.


class InputError(Exception):
    """A fault that the user can mend. Its message is shown alone, without a traceback."""


class DamagedRecord(InputError, ValueError):
    """A file that noisymt wrote for itself can no longer be read."""

    def __init__(self, path: object) -> None:
        super().__init__(f"{path} is damaged; restore it from a copy, or delete it and run again.")


def describe(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


@contextmanager
def explaining_a_lack_of_memory() -> Iterator[None]:
    """torch and CTranslate2 report it as a RuntimeError, and a library may fail to load."""
    try:
        yield
    except (MemoryError, RuntimeError, ImportError) as error:
        signs = "out of memory|allocate memory|bad_alloc|failed to map segment"
        if not (isinstance(error, MemoryError) or re.search(signs, str(error))):
            raise
        raise InputError("there is not enough memory; free some, or give it more.") from None


@contextmanager
def refusing_pickled_code(name: object) -> Iterator[None]:
    try:
        yield
    except UnpicklingError:
        cause = "it holds more than weights, and loading it could run code"
        raise InputError(f"{name}: {cause}; get a copy with weights alone.") from None


def suggest(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if near := get_close_matches(word, choices, n=1):
        return f"did you mean '{near[0]}'?"
    return f"choose from: {', '.join(choices)}." if choices else "none is declared."
