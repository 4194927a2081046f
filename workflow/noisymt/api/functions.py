"""A user's Python function as a metric. Its score is the mean of its number for each line."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache

from noisymt.core.errors import InputError
from noisymt.evaluation.score_files import Scores, as_numbers
from noisymt.evaluation.test_set import TestSet

Function = Callable[[str, str, list[str]], float | None]
OneOrNamed = str | Function | Mapping[str, Function]
Asked = OneOrNamed | Iterable[OneOrNamed]


def names_and_functions(metrics: Asked) -> tuple[list[str], dict[str, Function]]:
    """A function goes by its key in a dictionary, or else by its own name."""
    names, functions = [], {}
    for metric in [metrics] if isinstance(metrics, str | Mapping) or callable(metrics) else metrics:
        if isinstance(metric, str):
            names.append(metric)
            continue
        named = metric if isinstance(metric, Mapping) else {_name_of(metric): metric}
        for name, function in named.items():
            if name in functions:
                raise InputError(f"Two metrics would be called {name}; give only one.")
            functions[name] = _checked(name, function)
    return names, functions


def _name_of(function: object) -> str:
    if not (name := getattr(function, "__name__", "")).isidentifier():
        raise InputError("metrics: give a function its name, as in metrics={'mine': function}.")
    return name


def _checked(name: str, function: Function) -> Function:
    try:
        inspect.signature(function).bind("source", "output", ["reference"])
    except (TypeError, ValueError):
        raise InputError(
            f"metrics: {name} must be a function of a line's source, its output and its list of "
            "references."
        ) from None
    return function


def scores_by(name: str, function: Function, sides: Sequence[TestSet]) -> list[dict[str, Scores]]:
    """For each side of a test, by run. A line that several systems share is scored once."""

    @cache
    def of_line(source: str, output: str, *references: str) -> float | None:
        given = [reference for reference in references if reference.strip()]
        return function(source, output, given) if given or not references else None

    def of_run(side: TestSet, run: str) -> Scores:
        values = map(of_line, side.source, side.outputs[run], *side.references)
        return Scores(as_numbers(values, place := f"the {name} of {run}"), place)

    return [{run: of_run(side, run) for run in side.outputs} for side in sides]
