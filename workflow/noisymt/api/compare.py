"""`noisymt.compare`, which the command calls too."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from noisymt.api.comparison_report import evaluated, write
from noisymt.api.functions import Asked, names_and_functions
from noisymt.api.gathering import BySystem, File, Given
from noisymt.api.request import Request, gather
from noisymt.api.suite import Suite, compare_suite
from noisymt.api.suite_folder import requests_in
from noisymt.core.errors import InputError
from noisymt.evaluation.results import Results
from noisymt.report import folder, plots
from noisymt.report.commands import Command, python_call


def compare(
    outputs: BySystem = (),
    *,
    suite: File | None = None,
    source: Given | None = None,
    references: File | Sequence[Given] = (),
    clean_source: Given | None = None,
    clean_outputs: BySystem | None = None,
    clean_references: File | Sequence[Given] = (),
    estimated: bool = False,
    labels: Given | None = None,
    documents: Given | None = None,
    seeds: bool = False,
    test: str | None = None,
    scores: Mapping[str, BySystem] | None = None,
    clean_scores: Mapping[str, BySystem] | None = None,
    lower_is_better: Iterable[str] = (),
    higher_is_better: Iterable[str] = (),
    metrics: Asked = (),
    name: str | None = None,
    language: str | None = None,
    tokeniser: str | None = None,
    mirror: File | None = None,
    out: File | None = None,
    as_is: bool = False,
    command: Command | None = None,
) -> Results | Suite:
    """Returns `findings`, and each sheet as a DataFrame, such as `scores` and `ranks`.

    A text is a file's path or a list of lines. Outputs are files, a folder, or texts by system.
    In place of texts, `suite` is a folder with a folder for each test.
    With `out`, it also writes all that `noisymt compare` does. `as_is` scores faulty texts too.
    `estimated` says that a normaliser wrote the clean source, so that drops are estimates.
    The page gives `command` as the way to make it again, and by default this call.
    """
    command = command or python_call(compare, locals())
    named, functions = names_and_functions(metrics)
    request = Request(
        outputs=outputs,
        source=source,
        references=_listed(references),
        clean_source=clean_source,
        clean_outputs=clean_outputs,
        clean_references=_listed(clean_references),
        estimated=estimated,
        labels=labels,
        documents=documents,
        seeds=seeds,
        test=test,
        scores=scores or {},
        clean_scores=clean_scores or {},
        lower_is_better=_listed(lower_is_better),
        higher_is_better=_listed(higher_is_better),
        metrics=named,
        functions=functions,
        name=name,
        language=language,
        tokeniser=tokeniser,
        mirror=mirror,
        as_is=as_is,
    )
    if suite:
        return _of_suite(Path(suite), request, Path(out) if out else None, command)
    request.check()
    if not out:
        return evaluated(gather(request))
    folder.check(out := Path(out))
    if out in [Path(f) for f in (clean_outputs, *_listed(outputs)) if isinstance(f, File)]:
        raise InputError(f"{out} holds outputs; write the report to another folder.")
    gathered = gather(request, meanwhile=plots.load)
    folder.check(out, gathered.files)
    write(results := evaluated(gathered), gathered, out, command)
    return results


def _of_suite(suite: Path, request: Request, out: Path | None, command: Command) -> Suite:
    requests = requests_in(suite, request, out)
    return compare_suite(request.name or suite.resolve().name, requests, out, command)


def _listed(given: Any) -> list[Any]:
    return [given] if isinstance(given, File) else list(given)
