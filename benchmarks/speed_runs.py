"""One timed run, ours or stock fairseq's. `speed.py` starts a process for each."""

import io
import pickle
import re
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path
from typing import Any
from unittest.mock import patch

import sentencepiece
import torch
from speed_inputs import Inputs

from noisymt.experiment.systems import Sides
from noisymt.subwords.prepare import prepare
from noisymt.subwords.vocabulary import DICTIONARY, MODEL
from noisymt.systems.neural import compat
from noisymt.systems.neural.data import binarise, load_dictionary
from noisymt.systems.neural.options import as_words, model_options, training_options
from noisymt.systems.neural.pretrained.generator import Generator
from noisymt.systems.neural.weights import load_model
from noisymt.systems.translate import Translator

# isort: split
from fairseq.trainer import Trainer
from fairseq_cli import generate, preprocess, train

Result = dict[str, Any]  # Its `speed`, and what shows that the work was the same.
LANGUAGES = ["--source-lang=source", "--target-lang=target"]
PAIRS = 1_000_000


def fairseq(command: Any, *words: object) -> None:
    compat.trust_checkpoints()
    with patch.object(sys, "argv", ["fairseq", *map(str, words), *LANGUAGES]):
        command.cli_main()


@contextmanager
def stopwatch(owner: Any, method: str) -> Iterator[list[tuple[float, float, Any]]]:
    """Each call's start, end and arguments."""
    calls, original = [], getattr(owner, method)

    def timed(*arguments: Any, **options: Any) -> Any:
        start, result = time.perf_counter(), original(*arguments, **options)
        if torch.cuda.is_initialized():
            torch.cuda.synchronize()
        calls.append((start, time.perf_counter(), arguments))
        return result

    with patch.object(owner, method, timed):
        yield calls


def training(run: Callable[[Path], None]) -> Result:
    """The first tenth of the updates warms up. Loading batches counts, and validating does not."""
    with tempfile.TemporaryDirectory() as folder, stopwatch(Trainer, "train_step") as steps:
        run(Path(folder))
        [last] = Path(folder).rglob("checkpoint_last.pt")
        loss = torch.load(last, map_location="cpu")["extra_state"]["val_loss"]
    steps = steps[1 + len(steps) // 10 :]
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


def our_training(inputs: Inputs, kind: str, updates: int) -> Result:
    return training(lambda folder: inputs.train(kind, updates, folder))


def their_training(inputs: Inputs, kind: str, updates: int) -> Result:
    system = inputs.system(kind, updates)
    options = model_options(system) | training_options(system.training)
    options |= {"optimizer": "adam", "criterion": "label_smoothed_cross_entropy"}
    words = [inputs.binarised(), *as_words(options | {"cpu": inputs.device == "cpu"})]
    return training(lambda folder: fairseq(train, *words, "--save-dir", folder))


def our_model(inputs: Inputs, kind: str) -> Result:
    """Not timed. It is trained here so that no timed process has done other work."""
    return {"folder": inputs.trained(kind)}


def our_decoding(inputs: Inputs, kind: str, precision: str = "auto") -> Result:
    translator = Translator(inputs.trained(kind), inputs.device)
    decoding = translator.system.decoding.model_copy(update={"precision": precision})
    translator.system = translator.system.model_copy(update={"decoding": decoding})
    decoder, sources = translator.decoder, inputs.test_sources()
    start, segments = time.perf_counter(), decoder.decode(sources)
    speed = len(sources) / (time.perf_counter() - start)
    return {"speed": speed, "outputs": [segment.output for segment in segments]}


def their_decoding(inputs: Inputs, kind: str) -> Result:
    """Only its search is timed, as in its own log. Its default limit of 200 tokens would let
    runaway outputs cost it more than they cost us.
    """
    [checkpoint] = inputs.trained(kind).glob("checkpoints/*/checkpoint_best.pt")
    options = {"path": checkpoint, "beam": 5, "max-len-a": 2, "max-len-b": 10}
    words = as_words(options | {"cpu": inputs.device == "cpu"})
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
    """For quality alone. In batches of one length, fairseq has our limit for each sentence."""
    model = load_model(inputs.trained(kind), inputs.system(kind, inputs.updates))
    return {"outputs": Generator(model, 5, inputs.device).outputs(inputs.test_sources())}


def preparing(inputs: Inputs, run: Callable[[Path, Path], None]) -> Result:
    corpus = inputs.raw_pairs(PAIRS)
    with tempfile.TemporaryDirectory() as folder:
        start = time.perf_counter()
        run(corpus, Path(folder))
        return {"speed": PAIRS / (time.perf_counter() - start)}


def our_preparing(inputs: Inputs) -> Result:
    def run(corpus: Path, folder: Path) -> None:
        prepare(corpus, Sides(), inputs.vocabulary, 70, folder)
        binarise({"train": folder}, load_dictionary(inputs.vocabulary, []), folder / "binary")

    return preparing(inputs, run)


def their_preparing(inputs: Inputs) -> Result:
    def run(corpus: Path, folder: Path) -> None:
        encoder = sentencepiece.SentencePieceProcessor(str(inputs.vocabulary / MODEL))
        for side, column in (("source", "clean"), ("target", "target")):
            with (
                (corpus / f"{column}.txt").open(encoding="utf-8") as lines,
                (folder / f"train.{side}").open("w", encoding="utf-8") as pieces,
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
    exchange.write_bytes(pickle.dumps(function(*arguments)))
