"""One timed run, ours or stock fairseq's. `speed.py` starts a process for each."""

import io
import pickle
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, redirect_stdout
from itertools import islice, product
from pathlib import Path
from typing import Any
from unittest.mock import patch

import sentencepiece
import torch
from speed_inputs import Inputs, sized, wait_for

from noisymt.core import layout
from noisymt.core.lines import read_json
from noisymt.corpora.store import read_pairs, write_rows
from noisymt.subwords.prepare import prepare
from noisymt.subwords.settings import Sides
from noisymt.subwords.vocabulary import DICTIONARY, SPLITTER
from noisymt.systems.base import Runtime
from noisymt.systems.folder import read_manifest
from noisymt.systems.neural import compat
from noisymt.systems.neural.data import binarise, load_dictionary
from noisymt.systems.neural.graphs import GraphedTrainer
from noisymt.systems.neural.options import as_words, model_options, training_options
from noisymt.systems.neural.pretrained.generator import Generator
from noisymt.systems.neural.weights import load_model

# isort: split
from fairseq.trainer import Trainer
from fairseq_cli import generate, preprocess, train

Result = dict[str, Any]  # Its `speed`, and what shows that the work was the same.
LANGUAGES = ["--source-lang=source", "--target-lang=target"]
SHARERS = 8
STOCK_GPU_BATCH = 50_000  # Tokens: four times fairseq's default, to keep a GPU busy.
PAIRS, PASSES = 200_000, 5  # Our memory of words starts empty at each pass.


def fairseq(command: Any, *words: object) -> None:
    compat.trust_checkpoints()
    with patch.object(sys, "argv", ["fairseq", *map(str, words), *LANGUAGES]):
        command.cli_main()


@contextmanager
def stopwatch(
    owner: Any, method: str, waits_after: Callable[[int], bool] = lambda _: True
) -> Iterator[list[tuple[float, float, Any]]]:
    """Each call's start, end and arguments. Only the chosen calls wait for a GPU to finish."""
    calls: list[tuple[float, float, Any]] = []
    original = getattr(owner, method)

    def timed(*arguments: Any, **options: Any) -> Any:
        start, result = time.perf_counter(), original(*arguments, **options)
        if torch.cuda.is_initialized() and waits_after(len(calls) + 1):
            torch.cuda.synchronize()
        calls.append((start, time.perf_counter(), arguments))
        return result

    with patch.object(owner, method, timed):
        yield calls


def training(trainer: Any, updates: int, run: Callable[[Path], None]) -> Result:
    """The first tenth of the updates warms up. Loading batches counts, and validating does not."""
    untimed = 1 + updates // 10
    watch = stopwatch(trainer, "train_step", lambda call: call in (untimed, updates))
    with tempfile.TemporaryDirectory() as folder, watch as steps:
        run(Path(folder))
        [last] = Path(folder).rglob("checkpoint_last.pt")
        loss = torch.load(last, map_location="cpu")["extra_state"]["val_loss"]
    steps = steps[untimed:updates]  # In float16, an overflow adds a step.
    seconds, model = steps[-1][1] - steps[0][0], steps[0][2][0].get_model()
    batches = [arguments[1][0] for *_, arguments in steps]
    target = sum(batch["ntokens"] for batch in batches)
    source = sum(int(batch["net_input"]["src_lengths"].sum()) for batch in batches)
    flops = product_flops(model, source, target) / seconds
    return {"speed": target / seconds, "tokens": target, "loss": loss, "flops": flops}


def product_flops(model: Any, source: int, target: int) -> int:
    """Each weight makes one multiply-add per token going forward, and two going back."""
    of_source = re.compile(r"encoder\.(layers|lstm)|.*encoder_attn\.[kv]_proj|.*input_proj")
    matrices = [(name, weights) for name, weights in model.named_parameters() if weights.dim() == 2]
    return sum(
        6 * w.numel() * (source if of_source.match(name) else target) for name, w in matrices
    )


def our_training(inputs: Inputs, kind: str, updates: int, precision: str) -> Result:
    system = inputs.system(kind, updates, plain=True)
    trainer = GraphedTrainer if inputs.device == "gpu" else Trainer
    return training(trainer, updates, lambda folder: inputs.train(system, precision, folder))


def their_training(inputs: Inputs, kind: str, updates: int) -> Result:
    words = stock_arguments(inputs, inputs.system(kind, updates, plain=True))
    return training(Trainer, updates, lambda folder: fairseq(train, *words, "--save-dir", folder))


def stock_arguments(inputs: Inputs, system: Any) -> list[object]:
    options = model_options(system) | training_options(system.training)
    options |= {"optimizer": "adam", "criterion": "label_smoothed_cross_entropy"}
    options |= {"task": "translation", "joined": False, "negative-samples": False}
    options |= stock_device(inputs) | {"distributed-world-size": 1}
    return [inputs.binarised(), *as_words(options)]


def stock_device(inputs: Inputs) -> dict[str, object]:
    return {"cpu": inputs.device == "cpu", "fp16": inputs.device == "gpu"}


def small_trainings(inputs: Inputs, at_once: int) -> Result:
    """Whole jobs, with their start-up. `speed` is in trainings an hour."""
    system = sized("quick", {"kind": "transformer"})
    for split in ("train", "valid"):
        inputs.pieces(split)

    def run(folder: Path) -> None:
        wait_for(inputs.start_training(system, inputs.device, folder), folder / "log")

    with tempfile.TemporaryDirectory() as place, ThreadPoolExecutor(at_once) as pool:
        folders, start = [Path(place, str(job)) for job in range(SHARERS)], time.perf_counter()
        list(pool.map(run, folders))
        speed = 3600 * SHARERS / (time.perf_counter() - start)
        curves = (read_json(folder / layout.MODEL / layout.CURVE) for folder in folders)
        return {"speed": speed, "losses": [min(curve.values()) for curve in curves]}


def our_model(inputs: Inputs, kind: str) -> Result:
    """Not timed. It is trained here so that no timed process has done other work."""
    return {"folder": inputs.trained(kind)}


def passes(inputs: Inputs) -> int:
    """Only the last is timed. A GPU's first pass goes mostly to loading its kernels."""
    return 2 if inputs.device == "gpu" else 1


def our_decoding(inputs: Inputs, kind: str, precision: str) -> Result:
    system: Any = read_manifest(folder := inputs.trained(kind)).system
    decoding = system.decoding.model_copy(update={"precision": precision})
    translator = system.model_copy(update={"decoding": decoding}).open(
        folder, Runtime(inputs.device)
    )
    decoder, sources = translator.decoder, inputs.test_sources()
    for _ in range(passes(inputs)):
        start, segments = time.perf_counter(), decoder.decode(sources)
    speed = len(sources) / (time.perf_counter() - start)
    return {"speed": speed, "outputs": [segment.output for segment in segments]}


def their_decoding(inputs: Inputs, kind: str, limited: bool = False) -> Result:
    """Only its search is timed, as in its own log. Unless `limited`, it stops at 200 tokens."""
    [checkpoint] = inputs.trained(kind).glob("checkpoints/*/checkpoint_best.pt")
    options = {"path": checkpoint, "beam": 5} | (
        {"max-len-a": 2, "max-len-b": 10} if limited else {}
    )
    batch = {"max-tokens": STOCK_GPU_BATCH} if inputs.device == "gpu" else {}
    words = as_words(options | batch | stock_device(inputs))
    for _ in range(passes(inputs)):
        with (
            redirect_stdout(io.StringIO()) as printed,
            stopwatch(generate.tasks.FairseqTask, "inference_step") as searches,
        ):
            fairseq(generate, inputs.binarised(), *words)
    found = sorted(
        re.findall(r"^H-(\d+)\t\S+\t(.*)", printed.getvalue(), re.M), key=lambda h: int(h[0])
    )
    speed = len(found) / sum(end - start for start, end, _ in searches)
    return {"speed": speed, "outputs": [pieces.split() for _, pieces in found]}


def their_search(inputs: Inputs, kind: str) -> Result:
    """In batches of one length, where fairseq's limit for a batch is ours for each sentence."""
    model = load_model(inputs.trained(kind), inputs.system(kind, inputs.updates))
    generator, sources = Generator(model, 5, inputs.device), inputs.test_sources()
    start, outputs = time.perf_counter(), generator.outputs(sources)
    return {"speed": len(sources) / (time.perf_counter() - start), "outputs": outputs}


def preparing(inputs: Inputs, run: Callable[[Path, Path], None]) -> Result:
    with tempfile.TemporaryDirectory() as folder:
        pairs = islice(read_pairs(inputs.texts / "corpora/large"), PAIRS)
        write_rows(corpus := Path(folder, "raw"), ({"clean": s, "target": t} for s, t in pairs))
        start = time.perf_counter()
        run(corpus, Path(folder))
        return {"speed": PAIRS * PASSES / (time.perf_counter() - start)}


def our_preparing(inputs: Inputs) -> Result:
    def run(corpus: Path, folder: Path) -> None:
        for part in (folder / str(number) for number in range(PASSES)):
            prepare(corpus, Sides(), inputs.vocabulary, 70, part)
            binarise({"train": part}, load_dictionary(inputs.vocabulary, []), part / "binary")

    return preparing(inputs, run)


def their_preparing(inputs: Inputs) -> Result:
    def run(corpus: Path, folder: Path) -> None:
        encoder = sentencepiece.SentencePieceProcessor(str(inputs.vocabulary / SPLITTER))
        for _, (side, column) in product(
            range(PASSES), {"source": "clean", "target": "target"}.items()
        ):
            with (
                (corpus / f"{column}.txt").open(encoding="utf-8") as lines,
                (folder / f"train.{side}").open("a", encoding="utf-8") as pieces,
            ):
                for line in lines:
                    pieces.write(" ".join(encoder.encode(line.strip(), out_type=str)) + "\n")
        options = {"trainpref": folder / "train", "destdir": folder / "binary"}
        options |= {"srcdict": inputs.vocabulary / DICTIONARY}
        fairseq(preprocess, *as_words({**options, "joined-dictionary": True}))

    return preparing(inputs, run)


if __name__ == "__main__":
    exchange = Path(sys.argv[1])
    function, arguments = pickle.loads(exchange.read_bytes())
    if arguments[0].device == "gpu":  # So that CUDA's own start is not timed.
        torch.ones(8, 8, device="cuda").matrix_power(2).cpu()
        torch.backends.cuda.enable_cudnn_sdp(False)  # It would slow fairseq as it would us.
    exchange.write_bytes(pickle.dumps(function(*arguments)))
