"""Training on awkward text, and training that is interrupted."""

import json
import os
import random
import resource
import shutil
import subprocess
import sys
import time

import pytest
import sacrebleu
import torch

from helpers import WORDS, holds, lines, make_corpus, opened
from noisymt.alignment.fast_align import train_aligner
from noisymt.core.layout import CURVE
from noisymt.core.lines import read_json, write_json
from noisymt.corpora.store import write_rows
from noisymt.subwords.prepare import prepare
from noisymt.subwords.settings import Sides, Vocabulary
from noisymt.subwords.vocabulary import learn
from noisymt.systems.folder import package
from noisymt.systems.neural.data import binarise, load_dictionary
from noisymt.systems.neural.settings import Training
from noisymt.systems.neural.trainer import Curve, Effort
from noisymt.systems.neural.weights import WEIGHTS
from noisymt.systems.phrase_based import PhraseBased
from noisymt.systems.thot.train import train
from noisymt.systems.transformer import Transformer
from noisymt.text.languages import Languages

# isort: split
from fairseq.data.indexed_dataset import make_builder

NAMES = {"train": "corpus", "dev": "corpus", "vocabulary": "bpe"}
LSTM = {"kind": "seq2seq", "model": {"layers": 2, "embedding": 16, "hidden": 16}}
TRANSFORMER = {"kind": "transformer", "model": {"layers": 1, "embedding": 16, "feedforward": 16}}
MULTITASK = TRANSFORMER | {"kind": "multitask"}
ROBUST = {"copying": True, "rotary": True, "position_scale": 2}
COPYING = TRANSFORMER | {"model": TRANSFORMER["model"] | ROBUST}
RECIPE = {"optimiser": "muon", "joined": 0.3, "rivals": 10}


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    folder = tmp_path_factory.mktemp("awkward")
    generator = random.Random(0)
    sentences = [generator.sample(list(WORDS), 3) for _ in range(300)]
    pairs = [(" ".join(words), " ".join(map(WORDS.get, words))) for words in sentences]
    corpus = make_corpus(folder / "corpus", pairs)
    learn(corpus, Vocabulary(corpus="corpus", size=60), 1, folder / "bpe")
    prepare(corpus, Sides(), folder / "bpe", 70, folder / "train")
    prepare(make_corpus(folder / "few", pairs[:10]), Sides(), folder / "bpe", 70, folder / "dev")
    for split, rows in (("train", corpus), ("dev", folder / "few")):
        prepare(rows, Sides(denoised=True), folder / "bpe", 70, folder / "triples" / split)
    shutil.copytree(folder / "bpe", folder / "triples/bpe")
    return folder


def step(folder, target, /, **arguments):
    folder.mkdir(exist_ok=True)
    words = [str(word) for name, value in arguments.items() for word in (f"--{name}", value)]
    return [sys.executable, "-m", "noisymt.step", folder / "log", target, *words]


def neural_step(data, folder, system, parent=None, processes=1, precision="mixed", **training):
    training = {"updates": 60, "validate_every": 10, "batch_tokens": 400, "warmup": 5} | training
    return step(
        folder,
        "systems.neural.train:train",
        system=json.dumps(NAMES | system | {"training": training}),
        data=data / "train",
        dev=data / "dev",
        vocabulary=data / "bpe",
        seed=1,
        device="cpu",
        precision=precision,
        processes=processes,
        **({"parent": parent} if parent else {}),
        checkpoints=folder / "checkpoints",
        folder=folder / "model",
        effort=folder / "effort.json",
    )


def run(command, **options):
    return subprocess.run(command, stderr=subprocess.PIPE, text=True, **options)


def test_markup_in_training_text_is_learnt_as_ordinary_text(data, tmp_path):
    system = PhraseBased(kind="phrase-based", tuning={"rounds": 1, "lines": 20}, **NAMES)
    train_aligner(data / "train", 1000, 1, 1, tmp_path / "aligner")
    parts = data / "train", tmp_path / "aligner", data / "corpus", data / "bpe"
    train(system, *parts, 1, tmp_path / "model")
    made = [tmp_path / "aligner", tmp_path / "model"]
    package(
        system, Languages(source="fr", target="en"), data / "bpe", made, tmp_path / "system.json"
    )
    sources = ["chat ||| <3", "[rit] & <s>", "<unk> <i>oui</i> </s>", "NULL %7C chat"]
    expected = [" ".join(map(WORDS.get, source.split())) for source in sources]
    assert list(opened(tmp_path).translate(sources)) == expected


def test_a_phrase_based_system_is_the_same_on_any_number_of_cores(data, tmp_path):
    system = PhraseBased(kind="phrase-based", tuning={"rounds": 2, "lines": 50}, **NAMES)
    made = []
    for cores in (1, 2):
        folder = tmp_path / str(cores)
        given = {"data": data / "train", "seed": 1}
        options = {"max_pairs": 200, "processes": cores, "folder": folder / "aligner"}
        run(step(folder, "alignment.fast_align:train_aligner", **given, **options), check=True)
        given |= {"aligner": folder / "aligner", "dev": data / "corpus", "vocabulary": data / "bpe"}
        given |= {"system": system.recipe(), "folder": folder / "model"}
        threads = os.environ | {"OMP_NUM_THREADS": str(cores)}
        run(step(folder, "systems.thot.train:train", **given), check=True, env=threads)
        made.append({file.name: file.read_bytes() for file in folder.glob("*/*")})
    assert made[0] == made[1]
    assert {"backward.fa_lexnd", "weights.json"} < made[0].keys()


def kill_at_a_checkpoint(command, folder):
    process = subprocess.Popen(command)
    while process.poll() is None and not holds(folder, "checkpoint_last.pt"):
        time.sleep(0.005)
    process.kill()
    process.wait()


@pytest.mark.parametrize(
    ("system", "recipe"),
    [(LSTM, RECIPE), (TRANSFORMER, {}), (COPYING, RECIPE), (MULTITASK, RECIPE)],
    ids=["seq2seq", "transformer", "copying", "multitask"],
)
def test_a_killed_run_resumes_to_the_weights_of_an_undisturbed_one(data, tmp_path, system, recipe):
    if system is MULTITASK:
        data /= "triples"
    undisturbed = subprocess.Popen(neural_step(data, tmp_path / "a", system, **recipe))
    command = neural_step(data, tmp_path / "b", system, **recipe)
    kill_at_a_checkpoint(command, tmp_path / "b")
    assert not (tmp_path / "b/model").exists()
    resumed = run(command).stderr
    assert "Resuming from update" in resumed
    assert "Training on the CPU" in resumed
    assert undisturbed.wait() == 0
    first, second = (torch.load(tmp_path / name / "model" / WEIGHTS) for name in "ab")
    assert all(torch.equal(first[name], second[name]) for name in first)
    losses = list(read_json(tmp_path / "b/model" / CURVE).values())
    assert losses[-1] < losses[0]


def test_a_resumed_run_halves_its_rate_when_an_undisturbed_one_does(data, tmp_path):
    """The rate is so low that no epoch gains, and the run is stopped after each checkpoint."""
    settings = {"schedule": "plateau", "rate": 3e-8, "validate_every": 1000, "precision": "float32"}
    stops = """
import os
from noisymt.systems.neural.compat import checkpoint_utils
checkpoint_utils.logger.info = lambda said: "Saved checkpoint" in said and os._exit(9)"""
    command = neural_step(data, tmp_path, TRANSFORMER, updates=1000, **settings)
    rates = []
    for _ in range(3):
        assert run(after(stops, command)).returncode == 9
        [last] = tmp_path.glob("checkpoints/*/checkpoint_last.pt")
        state = torch.load(last, weights_only=False)["last_optimizer_state"]
        rates.append(state["param_groups"][0]["lr"])
    assert rates == [3e-8, 3e-8, 1.5e-8]


def after(code, command):
    """The same job, in a process that runs `code` first."""
    start = "import runpy; runpy.run_module('noisymt.step', None, '__main__')"
    return [sys.executable, "-c", f"{code}\n{start}", *command[3:]]


def test_a_job_for_the_processor_never_touches_the_machines_gpu(data, tmp_path):
    """This torch has no CUDA, so any use of the GPU that it is told of fails."""
    if torch.cuda.is_available():
        pytest.skip("the stand-in is for a machine with no GPU")
    a_gpu = "import noisymt.systems.neural.train, torch; torch.cuda.is_available = lambda: True"
    run(after(a_gpu, neural_step(data, tmp_path, TRANSFORMER, updates=10)), check=True)
    assert read_json(tmp_path / "effort.json")["hardware"].startswith("CPU")


def test_a_batch_that_runs_out_of_memory_is_never_dropped(data, tmp_path):
    fails_once = """
from noisymt.systems.neural import loss
usual = loss.smoothed_loss
def fail(*_):
    loss.smoothed_loss = usual
    raise RuntimeError("CUDA out of memory.")
loss.smoothed_loss = fail"""
    result = run(after(fails_once, neural_step(data, tmp_path, TRANSFORMER)))
    assert result.returncode == 1
    assert "Error: there is not enough memory" in result.stderr


WITHOUT_CUDA = """
import functools, torch
from noisymt.systems.neural import graphs, shapes, trainer
shapes.has_fixed_shapes = lambda _: True
torch.cuda.Stream = torch.cuda.graph_pool_handle = lambda: None
graphs.Graph = lambda work, *_: lambda inputs: work(*inputs)
trainer.SharedBatchTrainer = functools.partial(graphs.GraphedTrainer, bfloat16=False)"""


@pytest.mark.parametrize("system", [LSTM, COPYING, MULTITASK], ids=lambda system: system["kind"])
def test_a_gpus_updates_are_the_processors(data, tmp_path, system):
    """With plain calls in place of CUDA's graphs."""
    data = data / "triples" if system is MULTITASK else data
    system = system | {"model": system["model"] | {"dropout": 0}}
    settings = {"precision": "float32", "updates": 20, "rate": 0.01, "joined": 0.3}
    run(neural_step(data, tmp_path / "a", system, **settings), check=True)
    run(after(WITHOUT_CUDA, neural_step(data, tmp_path / "b", system, **settings)), check=True)
    usual, graphed = (read_json(tmp_path / name / "model" / CURVE) for name in "ab")
    assert graphed == pytest.approx(usual, abs=0.002)
    assert graphed["20"] < graphed["10"] - 0.004


def test_a_run_resumes_in_another_precision_and_keeps_float32_weights(data, tmp_path):
    command = neural_step(data, tmp_path, TRANSFORMER, **RECIPE)
    anywhere = "import noisymt.systems.neural.train as t; t.has_bfloat16 = lambda _: True"
    kill_at_a_checkpoint(after(anywhere, command), tmp_path)
    [checkpoint] = tmp_path.glob("checkpoints/*/checkpoint_last.pt")
    saved = torch.load(checkpoint, weights_only=False)["model"]["decoder.embed_tokens.weight"]
    assert not torch.equal(saved, saved.bfloat16().float())
    assert "in mixed precision" in (tmp_path / "log").read_text()
    resumed = run(
        neural_step(data, tmp_path, TRANSFORMER, precision="float32", **RECIPE), check=True
    )
    assert "Resuming from update" in resumed.stderr
    assert "in float32" in resumed.stderr


def test_a_tiny_model_learns_to_translate_with_muon_sooner_than_with_adam(data, tmp_path):
    shape = {"layers": 1, "embedding": 32, "feedforward": 64, "heads": 2, "dropout": 0}
    system = {"kind": "transformer", "model": shape | {"pre_norm": True}}
    schedule = {"updates": 400, "validate_every": 400, "rate": 0.01, "schedule": "linear"}
    losses = {}
    for optimiser in ("adam", "muon"):
        folder = tmp_path / optimiser
        run(neural_step(data, folder, system, optimiser=optimiser, **schedule), check=True)
        [losses[optimiser]] = read_json(folder / "model" / CURVE).values()
    assert losses["muon"] < losses["adam"]
    languages, declared = Languages(source="fr", target="en"), Transformer(**system, **NAMES)
    package(declared, languages, data / "bpe", [folder / "model"], folder / "system.json")
    sources = [" ".join(random.Random(seed).sample(list(WORDS), 3)) for seed in range(20)]
    expected = [" ".join(map(WORDS.get, source.split())) for source in sources]
    assert sacrebleu.corpus_chrf([*opened(folder).translate(sources)], [expected]).score > 85


def test_binary_files_are_those_of_fairseqs_builder(data, tmp_path):
    dictionary = load_dictionary(data / "bpe", [])
    binarise({"train": data / "train"}, dictionary, tmp_path)
    builder = make_builder(tmp_path / "expected.bin", "mmap", len(dictionary))
    for line in lines(data / "train/pieces.source"):
        builder.add_item(dictionary.encode_line(line, add_if_not_exist=False))
    builder.finalize(tmp_path / "expected.idx")
    for suffix in ("bin", "idx"):
        written = (tmp_path / f"train.source-target.source.{suffix}").read_bytes()
        assert written == (tmp_path / f"expected.{suffix}").read_bytes()


def test_two_processes_train_the_model_that_one_would(data, tmp_path):
    system = MULTITASK | {"model": MULTITASK["model"] | {"dropout": 0}}
    for processes in (1, 2):
        folder = tmp_path / str(processes)
        settings = {"processes": processes, "precision": "float32", "updates": 20, "rate": 0.01}
        settings |= {"optimiser": "muon", "joined": 0.3}
        run(neural_step(data / "triples", folder, system, **settings), check=True)
        assert f"training on {processes} devices" in (folder / "log").read_text()
    alone, together = (read_json(tmp_path / name / "model" / CURVE) for name in "12")
    assert together == pytest.approx(alone, abs=0.01)
    assert together["20"] < together["10"] - 0.1


def test_training_stops_early_stays_stopped_and_restarts_for_a_new_setting(data, tmp_path):
    frozen = neural_step(data, tmp_path, TRANSFORMER, rate=1e-12, patience=2)
    run(frozen, check=True)
    assert list(read_json(tmp_path / "model" / CURVE)) == ["10", "20", "30"]
    shutil.rmtree(tmp_path / "model")
    assert "Training on" not in run(frozen, check=True).stderr
    assert (tmp_path / "model" / WEIGHTS).exists()
    assert "Resuming" not in run(neural_step(data, tmp_path, TRANSFORMER), check=True).stderr


def test_fine_tuning_starts_from_the_parent_and_keeps_its_own_best_checkpoint(data, tmp_path):
    run(neural_step(data, tmp_path / "parent", TRANSFORMER, rate=0.01), check=True)
    parent = tmp_path / "parent/model"
    # New characters, a new tag, and targets that can only make the development loss worse.
    rows = [{"noisy": "chat Ω", "target": "NULL NULL Ω", "tag": "new"}] * 80
    write_rows(tmp_path / "corpus", rows)
    prepare(tmp_path / "corpus", Sides(tag="new"), data / "bpe", 70, tmp_path / "train")
    for part in ("dev", "bpe"):
        shutil.copytree(data / part, tmp_path / part)
    settings = {"epochs": 2, "rate": 0.002, "schedule": "constant", "batch_tokens": 200}
    run(neural_step(tmp_path, tmp_path / "child", TRANSFORMER, parent, **settings), check=True)

    child = tmp_path / "child/model"
    losses = read_json(child / CURVE)
    epoch = int(next(iter(losses)))
    assert (tmp_path / "child/log").read_text().count("end of epoch") == 2
    assert list(losses) == [str(epoch), str(2 * epoch)]
    assert min(losses.values()) > min(read_json(parent / CURVE).values())
    before, after = (
        torch.load(f / WEIGHTS)["decoder.embed_tokens.weight"] for f in (parent, child)
    )
    assert len(after) == len(before) + 1
    assert 0 < (after[:-1] - before).abs().max() < 0.05


def test_patience_survives_a_restart(tmp_path):
    curve = Curve(tmp_path / "curve.json")
    for update, loss in {10: 5.0, 20: 4.0, 30: 4.5, 40: 4.1}.items():
        curve.add(update, loss)
    restarted, training = Curve(tmp_path / "curve.json"), Training(patience=2)
    assert [restarted.should_stop(update, training) for update in (30, 40)] == [False, True]


@pytest.mark.parametrize("job", ["pieces", "aligner", "checkpoint"])
def test_a_write_that_fails_fails_its_job(data, tmp_path, job):
    """Snakemake then deletes the job's outputs. A limit on file size stands in for a full disk."""
    pieces = {"corpus": data / "corpus", "vocabulary": data / "bpe", "max_pieces": 70, "sides": {}}
    aligner = {"data": data / "train", "max_pairs": 30, "seed": 1, "processes": 1}
    command, limit = {
        "pieces": (step(tmp_path, "subwords.prepare:prepare", folder=tmp_path, **pieces), 4000),
        "aligner": (
            step(tmp_path, "alignment.fast_align:train_aligner", folder=tmp_path, **aligner),
            4000,
        ),
        "checkpoint": (neural_step(data, tmp_path, TRANSFORMER), 40_000),
    }[job]
    result = run(
        command, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit,) * 2)
    )
    assert result.returncode == 1
    cause = "is the disk full?" if job == "aligner" else "File too large"
    assert "] Error: " in result.stderr
    assert cause in result.stderr.splitlines()[-1]
    if job == "checkpoint":  # It got as far as one, and left it under a name that is never loaded.
        assert any(tmp_path.glob("checkpoints/*/checkpoint*.pt.tmp"))
    assert not any(tmp_path.glob("checkpoints/*/checkpoint*.pt"))


def test_training_time_adds_up_over_attempts(tmp_path):
    write_json(tmp_path / "effort", {"seconds": 5000, "cpu_seconds": 4000})
    Effort(tmp_path / "effort", "CPU").save()
    spent = read_json(tmp_path / "effort")
    assert 5000 < spent["seconds"] < 6000
    assert 4000 <= spent["cpu_seconds"] < 5000
