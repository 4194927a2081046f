"""The tests in a suite's folder, each as the request that `compare` would make of it."""

import re
from dataclasses import replace
from pathlib import Path

from noisymt.api.request import Request
from noisymt.core.errors import InputError, suggest
from noisymt.core.progress import logger
from noisymt.corpora.named import as_name, catalogue, in_sacrebleu, name_and_rows
from noisymt.evaluation.results import ALL

_KNOWN = re.compile(
    r"noisy|clean|scores|(clean-)?ref.*|(source|clean-source|labels|documents)(\..*)?"
)
_TAKEN = re.compile(r"\+|\.(clean|answered|noisiness-\d)$")
_OF_ONE_TEST = (
    "outputs", "source", "references", "clean_source", "clean_outputs", "clean_references",
    "labels", "documents", "test", "scores", "clean_scores",
)  # fmt: skip


def requests_in(suite: Path, shared: Request, out: Path | None) -> list[Request]:
    """`shared` has the options that hold for every test. All are checked before any is scored."""
    for key in (key for key in _OF_ONE_TEST if getattr(shared, key)):
        raise InputError(f"A suite's folders hold its texts, so give no {key.replace('_', ' ')}.")
    if not suite.is_dir():
        raise InputError(f"{suite}: there is no such folder; name one with a folder for each test.")
    folders = [
        f for f in _visible(suite, "*") if f.is_dir() and not (out and f.resolve() == out.resolve())
    ]
    if not folders or (suite / "noisy").is_dir():
        raise InputError(
            f"{suite}: a suite has a folder for each test, which holds that test's noisy/."
        )
    requests = [_request(folder, shared) for folder in folders]
    imported = {metric for request in requests for metric in request.scores}
    for name in {*shared.lower_is_better, *shared.higher_is_better} - imported:
        raise InputError(f"{suite}: no test has scores/{name}; {suggest(name, imported)}")
    if shared.estimated and not any(request.estimated for request in requests):
        raise InputError(f"{suite}: no test has clean/, so no drop can be marked as an estimate.")
    for folder, request in zip(folders, requests, strict=True):
        try:
            request.check()
        except InputError as error:
            raise InputError(f"{folder}: {error}") from None
    return requests


def _request(folder: Path, shared: Request) -> Request:
    if folder.name == ALL:
        raise InputError(f"{folder}: `{ALL}` stands for the mean over tests; rename the folder.")
    if _TAKEN.search(folder.name):
        raise InputError(f"{folder}: the sheets use such names for other rows; rename the folder.")
    for path in _visible(folder, "*") + _visible(folder, "scores/*.*"):
        if not _KNOWN.fullmatch(path.name) and not (path.is_dir() and path.parent.name == "scores"):
            logger.warning("%s is not read, as no part of a test has that name.", path)
    if not (folder / "noisy").is_dir():
        raise InputError(f"{folder}: it has no folder noisy/, with a file for each system.")
    source, name = _one(folder, "source"), as_name(folder.name)
    whole, _ = name_and_rows(name)
    if not (source or whole in catalogue().tests or in_sacrebleu(whole)):
        raise InputError(
            f"{folder}: it has no source.*, and `noisymt tests` lists no test of its name; "
            f"{suggest(name, catalogue().tests)}"
        )
    scores = {each.name: each for each in _visible(folder, "scores/*") if each.is_dir()}
    return replace(
        shared,
        name=folder.name,
        test=None if source else name,
        outputs=folder / "noisy",
        source=source,
        references=_files(folder, "ref*"),
        clean_source=_one(folder, "clean-source"),
        clean_outputs=clean if (clean := folder / "clean").is_dir() else None,
        estimated=shared.estimated and clean.is_dir(),
        clean_references=_files(folder, "clean-ref*"),
        labels=_one(folder, "labels"),
        documents=_one(folder, "documents"),
        scores=scores,
        clean_scores={m: each / "clean" for m, each in scores.items() if (each / "clean").is_dir()},
        lower_is_better=[metric for metric in shared.lower_is_better if metric in scores],
        higher_is_better=[metric for metric in shared.higher_is_better if metric in scores],
    )


def _visible(folder: Path, pattern: str) -> list[Path]:
    """Without hidden files and editors' backups."""
    paths = sorted(folder.glob(pattern))
    return [path for path in paths if not (path.name.startswith(".") or path.name.endswith("~"))]


def _files(folder: Path, pattern: str) -> list[Path]:
    return [path for path in _visible(folder, pattern) if not path.is_dir()]


def _one(folder: Path, stem: str) -> Path | None:
    files = [*_files(folder, stem), *_files(folder, f"{stem}.*")]
    if len(files) > 1:
        raise InputError(f"{files[0]} and {files[1]} are both the test's {stem}; keep one.")
    return next(iter(files), None)
