"""Checks a GPU machine, with no network: python checks/gpu.py [--device cpu]

Each neural kind trains on the GPU, is killed, resumes and decodes, and is compared with the same
training on the processor. Then come the benchmark's rows. All the text is the demo grammar's.
"""

import argparse
import atexit
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import sacrebleu

from noisymt import layout
from noisymt.corpora.store import read_pairs
from noisymt.errors import InputError
from noisymt.experiment.presets import PRESETS
from noisymt.parts import KINDS
from noisymt.paths import ROOT
from noisymt.systems.neural.device import claimed
from noisymt.text import read_json
from noisymt.validation import read_yaml

sys.path.append(str(ROOT / "benchmarks"))
import speed
from speed_inputs import Inputs

RECIPE = {"optimiser": "muon", "joined": 0.3, "rivals": 100, "updates": 200, "validate_every": 50}
SYSTEMS: dict[str, dict[str, Any]] = {
    "seq2seq": {"kind": "seq2seq", "training": RECIPE},
    "transformer": {"kind": "transformer", "training": {"updates": 300}},  # With Adam.
    "copying": {
        "kind": "transformer",
        "training": RECIPE,
        "model": {"copying": True, "rotary": True},
        "decoding": {"guide": 0.3},
    },
    "multitask": {"kind": "multitask", "training": RECIPE | {"updates": 300}},
}
# Another device rounds otherwise, so its training takes another path to about the same place.
LOSS_GAP, LEAST_BLEU, SAME_LINES, HALF_PRECISION_BLEU_GAP = 0.1, 30, 0.95, 2


def toy(declared: dict[str, Any]) -> Any:
    kind: Any = KINDS.named_by(declared)
    names = {"size": "toy", "train": "large", "dev": "newsdiscuss", "vocabulary": "large"}
    return kind.model_validate(kind.with_presets(declared | names, read_yaml(PRESETS)["sizes"]))


def start_training(system: Any, inputs: Inputs, device: str, folder: Path) -> Any:
    """Starts the job that the pipeline would."""
    given = {
        "system": system.as_json(),
        "data": inputs.pieces("train", system.kind),
        "dev": inputs.pieces("valid", system.kind),
        "vocabulary": inputs.vocabulary,
        "seed": 1,
        "device": device,
        "precision": "mixed",
        "processes": 1,
        "checkpoints": folder / "checkpoints",
        "folder": folder / layout.MODEL,
        "effort": folder / "effort.json",
    }
    folder.mkdir(parents=True, exist_ok=True)
    return start_job("systems.neural.train:train", given, folder / "log")


def start_job(function: str, given: dict[str, Any], log: Path) -> Any:
    step = [sys.executable, "-m", "noisymt.step", log, function]
    words = [str(word) for name, value in given.items() for word in (f"--{name}", value)]
    job = subprocess.Popen([*map(str, step), *words], stderr=subprocess.DEVNULL)
    atexit.register(job.kill)
    return job


def wait_for(job: Any, log: Path) -> None:
    if job.wait():
        sys.exit(f"A job failed:\n{log.read_text()[-2000:]}")


def finished(job: Any, folder: Path) -> float:
    """The lowest development loss."""
    wait_for(job, folder / "log")
    return float(min(read_json(folder / layout.MODEL / layout.CURVE).values()))


def check(name: str, inputs: Inputs) -> dict[str, bool]:
    system, device = toy(SYSTEMS[name]), inputs.device
    killed, undisturbed = inputs.folder / name, inputs.folder / f"{name}-processor"
    on_processor = start_training(system, inputs, "cpu", undisturbed)
    job = start_training(system, inputs, device, killed)
    while job.poll() is None and not any(killed.glob("checkpoints/*/checkpoint_last.pt")):
        time.sleep(0.01)
    job.kill()
    job.wait()
    loss = finished(start_training(system, inputs, device, killed), killed)
    expected = finished(on_processor, undisturbed)

    if layout.PHRASES in system.contents():
        given = {"data": inputs.pieces("train", system.kind), "copies": 1}
        given["folder"], its_log = killed / layout.PHRASES, killed / "phrases.log"
        wait_for(start_job("systems.neural.guide.learning:learn", given, its_log), its_log)
    inputs.package(system, killed)
    pairs = list(read_pairs(inputs.pieces("test") / "text"))
    sources, references = ([pair[side] for pair in pairs] for side in (0, 1))
    ways = ("cpu", "float32"), (device, "float32"), (device, "auto")
    outputs = {w: inputs.translated(killed, sources, w[0], precision=w[1]) for w in set(ways)}
    exact, ours, usual = (outputs[way] for way in ways)
    same = sum(map(str.__eq__, exact, ours))
    bleu, usual_bleu = (sacrebleu.corpus_bleu(o, [references]).score for o in (exact, usual))
    log, hardware = (killed / "log").read_text(), read_json(killed / "effort.json")["hardware"]
    return {
        f"trains on the {hardware}": hardware.startswith(device.upper()),
        "resumes after a kill": "Resuming from update" in log,
        f"loss {loss:.3f}, and the processor's {expected:.3f}": abs(loss / expected - 1) < LOSS_GAP,
        f"learns: {bleu:.1f} BLEU": bleu >= LEAST_BLEU,
        f"{same} of {len(ours)} lines are the processor's": same >= SAME_LINES * len(ours),
        f"{usual_bleu:.1f} BLEU by default": abs(usual_bleu - bleu) <= HALF_PRECISION_BLEU_GAP,
    }


def print_benchmark(inputs: Inputs) -> None:
    contests = speed.contests(20, inputs.device)
    left_out = ("prepare", "-limited", "-int8")
    chosen = {name: pair for name, pair in contests.items() if not name.endswith(left_out)}
    results = speed.measure(chosen, inputs, rounds=1)
    print("\nOne round, on synthetic text:\nname\tours\tpeer\tratio")
    for name, pair in chosen.items():
        ours, peer = (results[run][0]["speed"] for run in pair)
        print(f"{speed.row_name(name, inputs)}\t{ours:.1f}\t{peer:.1f}\t{ours / peer:.2f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu", help="`cpu` stands in")
    device, start = parser.parse_args().device, time.monotonic()
    try:
        with claimed(device):
            pass
    except InputError as error:
        sys.exit(str(error))
    with tempfile.TemporaryDirectory() as folder:
        on_gpu = device == "gpu"
        inputs = Inputs(Path(folder), on_gpu, device, 200 if on_gpu else 30, 100, None, True)
        inputs.generate_corpora()
        failures = 0
        for name in SYSTEMS:
            for claim, holds in check(name, inputs).items():
                print(f"{'ok' if holds else 'FAILED':6} {name}: {claim}", flush=True)
                failures += not holds
        print_benchmark(inputs)
    print(f"{failures} failed, in {(time.monotonic() - start) / 60:.1f} minutes.")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
