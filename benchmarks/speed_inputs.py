"""What the speed benchmark works on: the laptop's text, and models that have learnt from it."""

import atexit
import os
import shutil
import subprocess
import sys
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any

from noisymt.core import layout
from noisymt.core.lines import digest
from noisymt.core.paths import RESOURCES, ROOT
from noisymt.core.validation import read_yaml
from noisymt.corpora import store
from noisymt.corpora.grammar import generate
from noisymt.corpora.settings import Generation
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.experiment.presets import PRESETS
from noisymt.parts import KINDS
from noisymt.step import KEEP_MEMORY
from noisymt.subwords.prepare import prepare, read_prepared
from noisymt.subwords.settings import Sides, Vocabulary
from noisymt.subwords.vocabulary import DICTIONARY, Subwords, learn
from noisymt.systems.base import Runtime
from noisymt.systems.folder import package, read_manifest
from noisymt.systems.neural.data import binarise, load_dictionary
from noisymt.systems.neural.train import train
from noisymt.systems.transformer import TransformerModel, TranslatorModel

LAPTOP = load_experiment(find_experiment("laptop"), None)
SYSTEMS = {
    "transformer": "transformer-large",
    "seq2seq": "seq2seq-large",
    "multitask": "multitask",
}
TESTS = ("mtnt", "subtitles")
# The laptop's recipe at release 0fe8117, all of which stock fairseq can follow.
PLAIN_RECIPE = {"optimiser": "adam", "joined": 0, "rivals": None, "batch_tokens": 1500}
PLAIN_RATES = {"transformer": 0.004, "seq2seq": 0.008}


def sized(size: str, declared: dict[str, Any]) -> Any:
    """A system of one of the presets' sizes."""
    kind: Any = KINDS.named_by(declared)
    names = {"size": size, "train": "large", "dev": "newsdiscuss", "vocabulary": "large"}
    return kind.model_validate(kind.with_presets(declared | names, read_yaml(PRESETS)["sizes"]))


def start_job(function: str, given: dict[str, Any], log: Path) -> subprocess.Popen[bytes]:
    log.parent.mkdir(parents=True, exist_ok=True)
    step = [sys.executable, "-m", "noisymt.step", str(log), function]
    words = [str(word) for name, value in given.items() for word in (f"--{name}", value)]
    environment = os.environ | KEEP_MEMORY | {"OMP_NUM_THREADS": "1"}
    job = subprocess.Popen([*step, *words], stderr=subprocess.DEVNULL, env=environment)
    atexit.register(job.kill)
    return job


def wait_for(job: subprocess.Popen[bytes], log: Path) -> None:
    if job.wait():
        sys.exit(f"A job failed:\n{log.read_text()[-2000:]}")


@dataclass
class Inputs:
    """Each thing is made when it is first asked for, and kept under `results`."""

    results: Path
    base: bool
    device: str
    updates: int
    lines: int
    length: int | None
    synthetic: bool = False  # Each corpus is then written by the demo's grammar.

    @property
    def folder(self) -> Path:
        return self.results / "runs"

    @property
    def vocabulary(self) -> Path:
        """On a GPU it is padded as `fairseq-preprocess` would, for fairseq's fastest products."""
        learnt, padded = self.texts / "vocabularies/large", self.folder / "vocabulary"
        if self.device == "cpu" or self.synthetic:
            return learnt
        if not padded.exists():
            dictionary = load_dictionary(learnt, [])
            dictionary.pad_to_multiple_(8)
            dictionary.save(str(shutil.copytree(learnt, padded) / DICTIONARY))
        return padded

    @property
    def texts(self) -> Path:
        return self.results / ("synthetic" if self.synthetic else "laptop")

    def generate_corpora(self) -> None:
        for name, rows in {"large": 6000, **dict.fromkeys(("newsdiscuss", *TESTS), 300)}.items():
            settings = Generation(grammar="demo", start="any", rows=rows)
            generated = generate(RESOURCES / "demo-grammar.yaml", settings, name)
            store.write_rows(self.texts / "corpora" / name, generated)
        learn(
            self.texts / "corpora/large", Vocabulary(corpus="large", size=500), 1, self.vocabulary
        )

    def build_corpora(self, mirror: Path | None) -> None:
        parts = [f"corpora/{name}" for name in ("newsdiscuss", *TESTS)] + ["vocabularies/large"]
        command = [sys.executable, "-m", "snakemake", "--cores", "all", "--quiet", "rules"]
        targets = [self.texts / part for part in parts]
        config = ["experiment=laptop", f"results={self.results}"]
        config += [f"mirror={mirror}"] if mirror else []
        subprocess.run([*command, "--config", *config, "--", *targets], cwd=ROOT, check=True)

    def system(self, kind: str, updates: int, plain: bool = False, whole: bool = False) -> Any:
        """The laptop's, on a schedule that ends after `updates`.

        Unless it is `whole`, its model is one that stock fairseq can run too.
        """
        system: Any = LAPTOP.systems[SYSTEMS[kind]]
        training: dict[str, Any] = {"updates": updates, "validate_every": updates}
        training["warmup"] = min(1 + updates // 5, 300 if plain else system.training.warmup)
        training |= PLAIN_RECIPE | {"rate": PLAIN_RATES[kind]} if plain else {}
        changes: dict[str, Any] = {"decoding": type(system.decoding)()}
        if kind != "seq2seq" and not whole:
            changes["model"] = system.model.model_copy(update={"position_scale": None})
        if self.base and kind != "seq2seq":
            changes["model"] = TransformerModel() if kind == "multitask" else TranslatorModel()
            training |= {"rate": 0.0005}
        if self.device == "gpu":
            training |= {"batch_tokens": 4000}
        changes["training"] = system.training.model_copy(update=training)
        return system.model_copy(update=changes)

    def rows(self, corpus: str, most: int | None = None) -> list[store.Row]:
        """With the source twice, so that the multi-task model has something to denoise."""
        pairs = islice(store.read_pairs(self.texts / "corpora" / corpus), most)
        return [{"noisy": source, "clean": source, "target": target} for source, target in pairs]

    def pieces(self, split: str, kind: str = "") -> Path:
        name, rows = {
            "train": ("train", partial(self.rows, "large")),
            "valid": (f"valid-{self.lines}", partial(self.rows, "newsdiscuss", self.lines)),
            "test": (f"test-{self.lines}-{self.length or 'any'}", partial(self._test)),
        }[split]
        folder = self.folder / (f"{name}-triples" if kind == "multitask" else name)
        if not (folder / store.RECORD).exists():
            store.write_rows(folder / "text", rows())
            sides = Sides(denoised=kind == "multitask")
            prepare(folder / "text", sides, self.vocabulary, 70, folder)
        return folder

    def _test(self) -> list[store.Row]:
        subwords = Subwords(self.vocabulary)

        def fits(row: store.Row) -> bool:
            lengths = [len(subwords.split(text)) for text in row.values()]
            return min(lengths) > 0 and max(lengths) <= 70 and self.length in (None, lengths[0])

        each = self.lines // len(TESTS)
        return [row for test in TESTS for row in islice(filter(fits, self.rows(test)), each)]

    def test_sources(self) -> list[list[str]]:
        return [source for source, _ in read_prepared(self.pieces("test"))]

    def references(self) -> list[str]:
        return [target for _, target in store.read_pairs(self.pieces("test") / "text")]

    def binarised(self) -> Path:
        """For fairseq's commands."""
        folder = self.pieces("test") / "binary"
        prepared = {split: self.pieces(split) for split in ("train", "valid", "test")}
        binarise(prepared, load_dictionary(self.vocabulary, []), folder)
        return folder

    def train(self, system: Any, precision: Any, folder: Path) -> None:
        data = self.pieces("train", system.kind), self.pieces("valid", system.kind), self.vocabulary
        written = folder / "checkpoints", folder / layout.MODEL, folder / "effort.json"
        train(system, *data, None, 1, self.device, precision, 1, *written)

    def start_training(
        self, system: Any, device: str, folder: Path, precision: str = "mixed"
    ) -> subprocess.Popen[bytes]:
        """Starts the job that the pipeline would."""
        given = {
            "system": system.as_json(),
            "data": self.pieces("train", system.kind),
            "dev": self.pieces("valid", system.kind),
            "vocabulary": self.vocabulary,
            "seed": 1,
            "device": device,
            "precision": precision,
            "processes": 1,
            "checkpoints": folder / "checkpoints",
            "folder": folder / layout.MODEL,
            "effort": folder / "effort.json",
        }
        return start_job("systems.neural.train:train", given, folder / "log")

    def package(self, system: Any, folder: Path) -> None:
        shutil.rmtree(folder / layout.VOCABULARY, ignore_errors=True)  # After a kill.
        made = [folder / layout.MODEL]
        package(system, LAPTOP.languages, self.vocabulary, made, folder / layout.MANIFEST)

    def translated(
        self, folder: Path, sources: Iterable[str], device: str, **keys: str
    ) -> list[str]:
        """No aligner is trained here, so attention places the unknown tokens."""
        system: Any = read_manifest(folder).system
        decoding = system.decoding.model_copy(update={"unknowns": "attention", **keys})
        translator = system.model_copy(update={"decoding": decoding}).open(folder, Runtime(device))
        return list(translator.translate(sources))

    def trained(self, kind: str) -> Path:
        system = self.system(kind, self.updates)
        folder = self.folder / f"{kind}-{digest(system.recipe())}"
        if not (folder / layout.MANIFEST).exists():
            self.train(system, "mixed", folder)
            self.package(system, folder)
        return folder
