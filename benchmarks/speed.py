"""Our training, decoding and preparing against stock fairseq's. See docs/speed.md."""

import argparse
import os
import pickle
import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from typing import Any

import sacrebleu
import speed_runs as runs
import torch
from speed_inputs import Inputs

from noisymt.step import KEEP_MEMORY
from noisymt.subwords.pieces import join
from noisymt.text import write_lines

Run = tuple[Any, ...]  # A function of speed_runs, and its arguments after `inputs`.
ROUNDS = 3
TABLE = Path(__file__).with_name("results.tsv")


def contests(updates: int) -> dict[str, tuple[Run, Run]]:
    """Ours and the peer's. `updates` is how many are timed."""
    generate = runs.their_decoding, "transformer"
    return {
        f"train-{kind}": ((runs.our_training, kind, updates), (runs.their_training, kind, updates))
        for kind in ("transformer", "seq2seq")
    } | {
        "decode-transformer": ((runs.our_decoding, "transformer"), generate),
        "decode-transformer-int8": ((runs.our_decoding, "transformer", "int8"), generate),
        "decode-seq2seq": ((runs.our_decoding, "seq2seq"), (runs.their_decoding, "seq2seq")),
        "decode-multitask": ((runs.our_decoding, "multitask"), generate),
        "prepare": ((runs.our_preparing,), (runs.their_preparing,)),
    }


def perform(run: Run, inputs: Inputs) -> runs.Result:
    """In a new process on one thread. Only ours gets the allocator's settings of a real job."""
    function, *arguments = run
    print(function.__name__, *arguments, end=" ", file=sys.stderr, flush=True)
    environment = {name: value for name, value in os.environ.items() if name not in KEEP_MEMORY}
    environment |= {"OMP_NUM_THREADS": "1"}
    environment |= KEEP_MEMORY if function.__name__.startswith("our") else {}
    exchange, log = inputs.folder / f"{os.getpid()}.pickle", inputs.folder / "last-run.log"
    exchange.write_bytes(pickle.dumps((function, [inputs, *arguments])))
    with log.open("w") as file:
        command = [sys.executable, runs.__file__, str(exchange)]
        if subprocess.run(command, env=environment, stdout=file, stderr=file).returncode:
            sys.exit(f"failed; see {log}.")
    result: runs.Result = pickle.loads(exchange.read_bytes())
    exchange.unlink()
    print(f"{result['speed']:.4g} a second" if "speed" in result else "", file=sys.stderr)
    return result


def peak_flops(device: str) -> float:
    """The best of many large float32 products on one thread."""
    torch.set_num_threads(1)
    size, place = (1024, "cpu") if device == "cpu" else (8192, "cuda")
    matrix, times = torch.randn(size, size, device=place), []
    for _ in range(30):
        start = time.perf_counter()
        float((matrix @ matrix)[0, 0])
        times.append(time.perf_counter() - start)
    return 2 * size**3 / min(times)


def training_quality(ours: list[runs.Result], peer: list[runs.Result], inputs: Inputs) -> str:
    if ours[0]["tokens"] != peer[0]["tokens"]:
        sys.exit("The two trainers did not see the same batches.")
    peak = peak_flops(inputs.device)
    shares = [median(run["flops"] for run in side) / peak for side in (ours, peer)]
    return (
        f"development loss {ours[0]['loss']} against {peer[0]['loss']}; "
        f"{shares[0]:.0%} against {shares[1]:.0%} of a float32 peak of {peak / 1e9:.0f} GFLOPS"
    )


def decoding_quality(outputs: dict[str, list[list[str]]], inputs: Inputs) -> str:
    def described(side: str) -> str:
        bleu = sacrebleu.corpus_bleu([*map(join, outputs[side])], [inputs.references()])
        same = sum(map(list.__eq__, outputs[side], outputs["ours"]))
        return f"{side}: BLEU {bleu.score:.2f}, length {bleu.ratio:.2f}, {same} lines as ours"

    return "; ".join(map(described, outputs))


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    option = parser.add_argument
    option("--only", nargs="+", choices=contests(0), metavar="NAME", help="rows to measure")
    option("--results", type=Path, default="results", help="as for snakemake")
    option("--mirror", type=Path, help="as for snakemake")
    option("--device", choices=["cpu", "gpu"], default="cpu", help="a GPU implies --base")
    option("--base", action="store_true", help="Transformer base, in place of the laptop's")
    option("--updates", type=int, default=1500, help="that the decoded models learn for")
    option("--timed-updates", type=int, default=100, help="of each training run; at least 2")
    option("--lines", type=int, default=600, help="to decode, and to validate on")
    option("--length", type=int, help="decode only sources of this many pieces")
    return parser.parse_args()


def main() -> None:
    given = parse_arguments()
    base = given.base or given.device == "gpu"
    inputs = Inputs(
        given.results.resolve(), base, given.device, given.updates, given.lines, given.length
    )
    inputs.build_corpora(given.mirror)
    inputs.folder.mkdir(exist_ok=True)
    chosen = {n: c for n, c in contests(given.timed_updates).items() if n in (given.only or [n])}
    if given.device == "gpu":
        chosen.pop("decode-transformer-int8", None)

    results: dict[Run, list[runs.Result]] = {run: [] for pair in chosen.values() for run in pair}
    for function, *arguments in results:
        if function is runs.our_decoding:
            perform((runs.our_model, arguments[0]), inputs)
    for _ in range(ROUNDS):
        for run, so_far in results.items():
            so_far.append(perform(run, inputs))

    rows = ["name\tours\tpeer\tratio"]
    searched: dict[str, Any] = {}
    for name, (ours, peer) in chosen.items():
        name += "-base" if base and not name.endswith(("seq2seq", "prepare")) else ""
        speeds = [median(result["speed"] for result in results[run]) for run in (ours, peer)]
        rows.append(f"{name}\t{speeds[0]:.2f}\t{speeds[1]:.2f}\t{speeds[0] / speeds[1]:.2f}")
        if name.startswith("train"):
            print(f"{name}: {training_quality(results[ours], results[peer], inputs)}")
        elif name.startswith("decode"):
            outputs, kind = {"ours": results[ours][0]["outputs"]}, ours[1]
            if kind != "multitask":
                if kind not in searched:
                    searched[kind] = perform((runs.their_search, kind), inputs)["outputs"]
                outputs["fairseq at our limit"] = searched[kind]
                outputs["fairseq-generate"] = results[peer][0]["outputs"]
            print(f"{name}: {decoding_quality(outputs, inputs)}")
    write_lines(TABLE, rows)
    print(*rows, sep="\n")


if __name__ == "__main__":
    main()
