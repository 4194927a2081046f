"""BERTScore and COMET, each through its own package."""

import json
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import chdir
from dataclasses import replace
from importlib.metadata import distributions
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from noisymt.core import extras
from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import batches, checksum, digest, write_lines
from noisymt.core.progress import progress
from noisymt.evaluation.test_set import LineScores, TestSet
from noisymt.metrics import slow_metrics
from noisymt.systems.gpus import gpus_are_hidden, hide_gpus

COMET_VARIABLE = "NOISYMT_COMET"
COMET_MODEL = "Unbabel/wmt22-comet-da"
COMET_INSTALL = "pip install unbabel-comet 'setuptools<82'"  # It needs pkg_resources.
LINES_AT_ONCE = 256

Line = tuple[str, ...]  # A source, an output, and its references.
Scorer = Callable[[Sequence[Line], str, str], tuple[list[float], str]]


def check(request: str, has_references: bool) -> None:
    """`request` is a metric's name, with or without `=MODEL`."""
    name, _, model = request.partition("=")
    if name not in (known := [*_SCORERS, *slow_metrics()]):
        raise InputError(f"There is no further metric '{name}'; {suggest(name, known)}")
    if model and name not in _SCORERS:
        raise InputError(f"{request}: {name} has no model, so give its name alone.")
    if not has_references and not (name == "comet" and model):
        raise InputError(f"{name} needs references, and the test has none.")
    if name == "bertscore":
        extras.require("bertscore", name)
    elif name == "comet" and not _comet_program():
        raise InputError(
            f"comet needs the program comet-score; run {COMET_INSTALL} in an environment of its "
            f"own, and put the program on your PATH or in {COMET_VARIABLE}."
        )
    elif model.endswith(".ckpt") and not Path(model).is_file():
        raise InputError(f"comet: there is no file {Path(model).absolute()}.")


def among(requests: Iterable[str]) -> list[str]:
    """Those that need a model. The rest are for slow metrics, such as TER."""
    return [request for request in requests if request not in slow_metrics()]


def files_of(request: str) -> list[Path]:
    """The files on this machine that shape its scores: a local model's, and COMET's program."""
    name, _, model = request.partition("=")
    if name != "comet":
        return _files_in(model.partition(":")[0])
    checkpoint = Path(model).absolute()
    files = [checkpoint, checkpoint.parent.parent / "hparams.yaml"] if checkpoint.is_file() else []
    return [file for file in [*files, _comet_program()] if file and file.is_file()]


def versions_of(request: str) -> list[str]:
    """Of the packages that compute it. COMET's are in its program's environment."""
    names, path = ["bert-score", "transformers"], sys.path
    if name_of(request) == "comet" and (program := _comet_program()):
        names = ["unbabel-comet", "transformers"]
        path = [*map(str, program.resolve().parent.parent.glob("lib/python*/site-packages"))]
    return sorted({f"{n} {one.version}" for n in names for one in distributions(name=n, path=path)})


def _files_in(folder: str) -> list[Path]:
    """None, if it is a model's name on the Hub."""
    return sorted(filter(Path.is_file, Path(folder).absolute().glob("[!.]*"))) if folder else []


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
    name, _, layer = model.partition(":")
    files = _files_in(name)
    try:
        # The package would load any path that has "t5" in it as a T5, with random weights.
        with chdir(name if files else "."):
            scorer = _bert_scorer("." if files else name, int(layer) if layer else None, language)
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
    origin = scorer.hash
    if files:
        contents = digest([checksum(file) for file in files])
        origin = f"{files[0].parent.name}{origin.removeprefix('.')}|files:{contents[:12]}"
    return list(values.values()), f"bertscore:{origin}"


def _bert_scorer(name: str, layer: int | None, language: str) -> Any:
    """As the package made it when the method was published, whatever transformers now does."""
    import transformers
    from bert_score import BERTScorer

    transformers.logging.set_verbosity_error()  # It would list the weights that BERTScore drops.
    transformers.logging.disable_progress_bar()
    scorer = BERTScorer(name or None, layer, lang=language or "xx")
    scorer._model.float()
    # The package asks these for a space before each line, in a way that transformers 5 ignores.
    if isinstance(scorer._tokenizer, transformers.RobertaTokenizer | transformers.GPT2Tokenizer):
        scorer._tokenizer = type(scorer._tokenizer).from_pretrained(
            scorer.model_type, add_prefix_space=True
        )
    if scorer._tokenizer.model_max_length > sys.maxsize:  # It states no limit.
        scorer._tokenizer.model_max_length = 512
    return scorer


def _comet(lines: Sequence[Line], model: str, language: str) -> tuple[list[float], str]:
    """Against the first reference. COMET pins an old NumPy, so it runs as a program of its own."""
    model = model or COMET_MODEL
    with TemporaryDirectory() as folder:
        command = [
            str(_comet_program()),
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
                f"comet: {command[0]} failed with the model {model}; its message is above. "
                f"If that names pkg_resources, run {COMET_INSTALL} in its environment."
            )
        [scores] = json.loads(Path(folder, "scores").read_bytes()).values()
    # COMET loads a wrong checkpoint without a word, so the signature says which one it was.
    origin = (
        f"{Path(model).name}|sha256:{checksum(Path(model))[:12]}"
        if Path(model).is_file()
        else model
    )
    return [line["COMET"] for line in scores], f"comet:{origin}"


def _comet_program() -> Path | None:
    program = shutil.which(os.environ.get(COMET_VARIABLE) or "comet-score")
    return Path(program).absolute() if program else None


_SCORERS: dict[str, Scorer] = {"bertscore": _bertscore, "comet": _comet}
