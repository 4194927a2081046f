"""The one error that users see."""


class InputError(Exception):
    """A fault that the user can mend. Its message is shown alone, without a traceback."""


def describe(error: InputError | OSError) -> str:
    if isinstance(error, OSError) and error.filename:
        return f"{error.filename}: {error.strerror}."
    return str(error)
