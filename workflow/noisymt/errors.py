"""The one error that users see."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(Exception):
    """A fault that the user can mend. Its message is shown alone, without a traceback."""


def describe(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)


def suggest(word: str, choices: Iterable[str]) -> str:
    choices = list(choices)
    if near := get_close_matches(word, choices, n=1):
        return f"did you mean '{near[0]}'?"
    return f"choose from: {', '.join(choices)}." if choices else "none is declared."
