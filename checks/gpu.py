"""Checks a GPU machine, with no network: python checks/gpu.py [--device cpu]

Each neural kind trains on the GPU, is killed, resumes and decodes, and is compared with the same
training on the processor. The kinds share the GPU as they do so. Then come jobs that outgrow their
shares. All the text is the demo grammar's.
"""

import argparse
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime
from itertools import combinations
from pathlib import Path
from typing import Any
from unittest.mock import patch

import sacrebleu
import torch

from noisymt.core import layout
from noisymt.core.errors import InputError
from noisymt.core.lines import read_json, read_lines
from noisymt.core.paths import ROOT
from noisymt.core.settings import merged
from noisymt.corpora.store import read_pairs
from noisymt.systems.neural import train
from noisymt.systems.neural.device import UNIT, run_on_devices

sys.path.append(str(ROOT / "benchmarks"))
from speed_inputs import Inputs, sized, start_job, wait_for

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
# With nothing drawn at random and in float32, the first updates are the same on any device.
EXACT = {"model": {"layers": 2}, "training": {"updates": 20, "warmup": 10, "rivals": None}}
EXACT_LOSS_GAP = 0.005
# Another device rounds otherwise, so a whole training takes another path to about the same place.
LOSS_GAP, LEAST_BLEU, SAME_LINES, HALF_PRECISION_BLEU_GAP = 0.1, 30, 0.95, 2

Findings = dict[str, bool]  # Whether each claim holds.


def finished(job: Any, folder: Path) -> float:
    """The lowest development loss."""
    wait_for(job, folder / "log")
    return float(min(read_json(folder / layout.MODEL / layout.CURVE).values()))


def check_first_updates(name: str, inputs: Inputs) -> Findings:
    system = sized("toy", merged(SYSTEMS[name], EXACT))
    folders = [inputs.folder / f"{name}-exact-{side}" for side in ("gpu", "processor")]
    jobs = [
        inputs.start_training(system, device, folder, "float32")
        for device, folder in zip((inputs.device, "cpu"), folders, strict=True)
    ]
    loss, expected = map(finished, jobs, folders)
    claim = f"loss {loss:.3f} after 20 updates in float32, and the processor's {expected:.3f}"
    return {claim: abs(loss - expected) <= EXACT_LOSS_GAP}


def check_training(name: str, inputs: Inputs) -> Findings:
    system, device = sized("toy", SYSTEMS[name]), inputs.device
    killed, undisturbed = inputs.folder / name, inputs.folder / f"{name}-processor"
    on_processor = inputs.start_training(system, "cpu", undisturbed)
    job = inputs.start_training(system, device, killed)
    while job.poll() is None and not any(killed.glob("checkpoints/*/checkpoint_last.pt")):
        time.sleep(0.01)
    job.kill()
    job.wait()
    loss = finished(inputs.start_training(system, device, killed), killed)
    expected = finished(on_processor, undisturbed)
    hardware = read_json(killed / "effort.json")["hardware"]
    return {
        f"trains on the {hardware}": hardware.startswith(device.upper()),
        "resumes after a kill": "Resuming from update" in (killed / "log").read_text(),
        f"loss {loss:.3f}, and the processor's {expected:.3f}": abs(loss / expected - 1) < LOSS_GAP,
    }


def check_decoding(name: str, inputs: Inputs) -> Findings:
    system, device, folder = sized("toy", SYSTEMS[name]), inputs.device, inputs.folder / name
    if layout.PHRASES in system.contents():
        given = {"data": inputs.pieces("train", system.kind), "copies": 1}
        given["folder"], its_log = folder / layout.PHRASES, folder / "phrases.log"
        wait_for(start_job("systems.neural.guide.learning:learn", given, its_log), its_log)
    inputs.package(system, folder)
    pairs = list(read_pairs(inputs.pieces("test") / "text"))
    sources, references = ([pair[side] for pair in pairs] for side in (0, 1))
    ways = ("cpu", "float32"), (device, "float32"), (device, "auto")
    outputs = {w: inputs.translated(folder, sources, w[0], precision=w[1]) for w in set(ways)}
    exact, ours, usual = (outputs[way] for way in ways)
    same = sum(map(str.__eq__, exact, ours))
    bleu, usual_bleu = (sacrebleu.corpus_bleu(o, [references]).score for o in (exact, usual))
    return {
        f"learns: {bleu:.1f} BLEU": bleu >= LEAST_BLEU,
        f"{same} of {len(ours)} lines are the processor's": same >= SAME_LINES * len(ours),
        f"{usual_bleu:.1f} BLEU by default": abs(usual_bleu - bleu) <= HALF_PRECISION_BLEU_GAP,
    }


def check_sharing(inputs: Inputs) -> Findings:
    """By the logs of the kinds' trainings, which were started together."""

    def period(name: str) -> list[datetime]:
        lines = read_lines(inputs.folder / name / "log")
        marks = [line for line in lines if "Training on the" in line or "done training" in line]
        return [datetime.fromisoformat(line[:23]) for line in marks]

    pairs = combinations(map(period, SYSTEMS), 2)
    together = sum(max(a[0], b[0]) < min(a[-1], b[-1]) for a, b in pairs)
    return {f"{together} pairs of trainings ran at the same time": together > 0}


def check_memory(inputs: Inputs) -> Findings:
    """Transformer base is given a share that is too small, and then a batch that no GPU holds."""
    system, folder = inputs.system("transformer", updates=3), inputs.folder / "outgrown"
    with patch.object(train, "training_bytes", lambda *_: UNIT):
        inputs.train(system, "mixed", folder)
    huge = system.training.model_copy(update={"batch_tokens": 10**7})
    folder = inputs.folder / "too-large"
    job = inputs.start_training(system.model_copy(update={"training": huge}), "gpu", folder)
    return {
        "a training that outgrows its share ends well": torch.cuda.max_memory_reserved() > UNIT,
        "a batch that does not fit is an error that names `batch_tokens`": (
            job.wait() != 0 and "`training.batch_tokens`" in (folder / "log").read_text()
        ),
    }


def reported(name: str, findings: Findings) -> int:
    """The number of failures."""
    for claim, holds in findings.items():
        print(f"{'ok' if holds else 'FAILED':6} {name}: {claim}", flush=True)
    return list(findings.values()).count(False)


def check_all(inputs: Inputs) -> int:
    inputs.generate_corpora()
    for split, kind in [(s, k) for s in ("train", "valid") for k in ("", "multitask")]:
        inputs.pieces(split, kind)  # Now, and not by several threads at once.
    failures = 0
    with ThreadPoolExecutor(len(SYSTEMS)) as pool:
        for check in (check_first_updates, check_training):
            started = {name: pool.submit(check, name, inputs) for name in SYSTEMS}
            failures += sum(reported(name, own.result()) for name, own in started.items())
    failures += reported("sharing", check_sharing(inputs))
    failures += sum(reported(name, check_decoding(name, inputs)) for name in SYSTEMS)
    if inputs.device == "cpu":
        print("Not checked without a GPU: jobs that outgrow their shares of its memory.")
        return failures
    return failures + reported("sharing", check_memory(inputs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["gpu", "cpu"], default="gpu", help="`cpu` stands in")
    device, start = parser.parse_args().device, time.monotonic()
    torch.set_num_threads(1)
    try:
        run_on_devices(device, UNIT, list)
    except InputError as error:
        sys.exit(str(error))
    with tempfile.TemporaryDirectory() as folder:
        failures = check_all(Inputs(Path(folder), True, device, 1, 100, None, synthetic=True))
    print(f"{failures} failed, in {(time.monotonic() - start) / 60:.1f} minutes.")
    sys.exit(failures > 0)


if __name__ == "__main__":
    main()
