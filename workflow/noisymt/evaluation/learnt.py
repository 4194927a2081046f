"""BERTScore and COMET, each through its own package."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from noisymt.core import extras
from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import batches, checksum, write_lines
from noisymt.core.progress import progress
from noisymt.evaluation.test_set import LineScores, TestSet
from noisymt.systems.gpus import gpus_are_hidden, hide_gpus

COMET_VARIABLE = "NOISYMT_COMET"
COMET_MODEL = "Unbabel/wmt22-comet-da"
LINES_AT_ONCE = 256

Line = tuple[str, ...]  # A source, an output, and its references.
Scorer = Callable[[Sequence[Line], str, str], tuple[list[float], str]]


def check(request: str, has_references: bool) -> None:
    """`request` is a metric's name, with or without `=MODEL`."""
    name, _, model = request.partition("=")
    if name not in _SCORERS:
        raise InputError(f"There is no learnt metric '{name}'; {suggest(name, _SCORERS)}")
    if not has_references and not (name == "comet" and model):
        raise InputError(f"{name} needs references, and the test has none.")
    if name == "comet":
        _comet_program()
    else:
        extras.require("bertscore", name)


def with_learnt_scores(test_set: TestSet, requests: Sequence[str]) -> TestSet:
    learnt = {name_of(request): _learnt_scores(request, test_set) for request in requests}
    return replace(test_set, line_scores=test_set.line_scores | learnt)


def name_of(request: str) -> str:
    return request.partition("=")[0]


def _learnt_scores(request: str, test_set: TestSet) -> LineScores:
    """A line that several systems share is scored once. Clean outputs meet the clean source."""
    name, _, model = request.partition("=")
    sides = [
        {
            run: list(zip(side.source, output, *side.references, strict=True))
            for run, output in side.outputs.items()
        }
        for side in (test_set, test_set.clean())
    ]
    lines = list(dict.fromkeys(line for side in sides for text in side.values() for line in text))
    values, origin = _SCORERS[name](lines, model, test_set.language)
    scored = dict(zip(lines, values, strict=True))
    noisy, clean = (
        {run: [scored[line] for line in text] for run, text in side.items()} for side in sides
    )
    return LineScores(noisy, clean, origin)


def fetch(request: str, language: str, fetched: Path) -> None:
    """Scores one line, since only a metric's package knows all the files that its model needs."""
    hide_gpus()
    name, _, model = request.partition("=")
    _SCORERS[name]([("Hello.", "Hello.", "Hello.")], model, language)
    fetched.touch()


def _bertscore(lines: Sequence[Line], model: str, language: str) -> tuple[list[float], str]:
    """F1, against the best reference. A model that the package does not know needs its layer."""
    import transformers
    from bert_score import BERTScorer

    transformers.logging.set_verbosity_error()  # It would list the weights that BERTScore drops.
    transformers.logging.disable_progress_bar()
    name, _, layer = model.partition(":")
    try:
        scorer = BERTScorer(
            name or None,
            int(layer) if layer else None,
            lang=language or "xx",
            use_fast_tokenizer=True,
        )
    except (KeyError, ValueError, AssertionError):
        advice = "give the model and a layer that it has, as in bertscore=roberta-base:10"
        raise InputError(f"bertscore={model}: {advice}.") from None
    except OSError as error:
        raise InputError(
            f"bertscore: its model could not be loaded: {str(error).splitlines()[0]}"
        ) from None
    # A blank output scores 0, as in the package, whose way of encoding one no longer works.
    filled = [line for line in lines if line[1].strip() and any(map(str.strip, line[2:]))]
    values = dict.fromkeys(lines, 0.0)
    for batch in batches(progress(filled, "BERTScore", len(filled)), LINES_AT_ONCE):
        references = [list(filter(str.strip, line[2:])) for line in batch]
        *_, f1 = scorer.score([line[1] for line in batch], references)
        values.update(zip(batch, f1.tolist(), strict=True))
    return list(values.values()), f"bertscore:{scorer.hash}"


def _comet(lines: Sequence[Line], model: str, language: str) -> tuple[list[float], str]:
    """Against the first reference. COMET pins an old NumPy, so it runs as a program of its own."""
    model = model or COMET_MODEL
    with TemporaryDirectory() as folder:
        command = [
            _comet_program(),
            "--model",
            model,
            "--only_system",
            "--to_json",
            f"{folder}/scores",
        ]
        if gpus_are_hidden():
            command += ["--gpus", "0"]  # Or it would take a Mac's GPU, which cannot be hidden.
        for option, texts in zip("str", zip(*lines, strict=True), strict=False):
            write_lines(Path(folder, option), texts)
            command += [f"-{option}", f"{folder}/{option}"]
        if subprocess.run(command, stdout=sys.stderr).returncode:
            raise InputError(
                f"comet: {command[0]} failed with the model {model}; its message is above."
            )
        [scores] = json.loads(Path(folder, "scores").read_bytes()).values()
    # COMET loads a wrong checkpoint without a word, so the signature says which one it was.
    origin = (
        f"{Path(model).name}|sha256:{checksum(Path(model))[:12]}"
        if Path(model).is_file()
        else model
    )
    return [line["COMET"] for line in scores], f"comet:{origin}"


def _comet_program() -> str:
    if program := shutil.which(os.environ.get(COMET_VARIABLE) or "comet-score"):
        return program
    raise InputError(
        "comet needs the program comet-score; install unbabel-comet in an environment of its own, "
        f"and put the program on your PATH or in {COMET_VARIABLE}."
    )


_SCORERS: dict[str, Scorer] = {"bertscore": _bertscore, "comet": _comet}
