"""Our training, decoding and preparing against stock fairseq's. See docs/speed.md."""

import argparse
import os
import pickle
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from statistics import median
from typing import Any

import sacrebleu
import speed_runs as runs
import time_to_quality
import torch
from speed_inputs import Inputs

from noisymt.core.lines import read_lines, write_lines
from noisymt.step import KEEP_MEMORY
from noisymt.subwords.pieces import join
from noisymt.systems.neural.precision import has_bfloat16

Run = tuple[Any, ...]  # A function of speed_runs, and its arguments after `inputs`.
TO_QUALITY = "train-to-quality"
PEERS = {"transformer": "transformer", "seq2seq": "seq2seq", "multitask": "transformer"}
TABLE = Path(__file__).with_name("results.tsv")


def gpu_contests(updates: int) -> dict[str, tuple[Run, Run]]:
    """Ours in its default precision, and fairseq with `--fp16`."""
    found: dict[str, tuple[Run, Run]] = {}
    for kind in ("transformer", "seq2seq"):
        ours: Run = runs.our_training, kind, updates, "mixed"
        found[f"train-{kind}"] = ours, (runs.their_training, kind, updates)
        ours = runs.our_decoding, kind, "auto"
        found[f"decode-{kind}"] = ours, (runs.their_decoding, kind)
        found[f"decode-{kind}-limited"] = ours, (runs.their_decoding, kind, True)
    together, in_turn = ((runs.small_trainings, jobs) for jobs in (runs.SHARERS, 1))
    return found | {"share": (together, in_turn)}


def contests(updates: int, device: str) -> dict[str, tuple[Run, Run]]:
    """Ours and the peer's. On a processor both are in float32, unless the name says otherwise."""
    if device == "gpu":
        return gpu_contests(updates)
    training = {"": "float32"} | ({"-bfloat16": "mixed"} if has_bfloat16("cpu") else {})
    found: dict[str, tuple[Run, Run]] = {}
    for kind, (suffix, precision) in product(("transformer", "seq2seq"), training.items()):
        ours: Run = runs.our_training, kind, updates, precision
        found[f"train-{kind}{suffix}"] = ours, (runs.their_training, kind, updates)
    for kind, peer in PEERS.items():
        int8 = {"-int8": "int8"} if kind == "transformer" else {}
        for suffix, precision in ({"": "float32"} | int8).items():
            theirs = runs.their_decoding, peer
            found[f"decode-{kind}{suffix}"] = (runs.our_decoding, kind, precision), theirs
        if kind == peer:
            ours = runs.our_decoding, kind, "float32"
            found[f"decode-{kind}-limited"] = ours, (runs.their_decoding, kind, True)
    return found | {"prepare": ((runs.our_preparing,), (runs.their_preparing,))}


def perform(run: Run, inputs: Inputs) -> runs.Result:
    """In a new process on one thread. The allocator is set as in our jobs, or left alone."""
    function, *arguments = run
    print(function.__name__, *arguments, end=" ", file=sys.stderr, flush=True)
    environment = {name: value for name, value in os.environ.items() if name not in KEEP_MEMORY}
    environment |= {"OMP_NUM_THREADS": "1"}
    environment |= KEEP_MEMORY if function.__name__.startswith("our_") and arguments else {}
    exchange, log = inputs.folder / f"{os.getpid()}.pickle", inputs.folder / "last-run.log"
    exchange.write_bytes(pickle.dumps((function, [inputs, *arguments])))
    with log.open("w") as file:
        command = [sys.executable, runs.__file__, str(exchange)]
        if subprocess.run(command, env=environment, stdout=file, stderr=file).returncode:
            sys.exit(f"failed:\n{log.read_text()[-2000:]}")
    result: runs.Result = pickle.loads(exchange.read_bytes())
    exchange.unlink()
    print(f"{result['speed']:.4g}" if "speed" in result else "", file=sys.stderr)
    return result


def peak_flops(device: str) -> float:
    """The best of many large products: in float32 on one thread, or in float16 on a GPU."""
    torch.set_num_threads(1)
    matrix = torch.randn(1024, 1024) if device == "cpu" else torch.randn(8192, 8192).cuda().half()
    times = []
    for _ in range(30):
        start = time.perf_counter()
        float((matrix @ matrix)[0, 0])
        times.append(time.perf_counter() - start)
    return 2 * len(matrix) ** 3 / min(times)


def training_quality(ours: list[runs.Result], peer: list[runs.Result], inputs: Inputs) -> str:
    if ours[0]["tokens"] != peer[0]["tokens"]:
        sys.exit("The two trainers did not see the same batches.")
    peak = peak_flops(inputs.device)
    shares = [median(run["flops"] for run in side) / peak for side in (ours, peer)]
    return (
        f"development loss {ours[0]['loss']} against {peer[0]['loss']}; "
        f"{shares[0]:.0%} against {shares[1]:.0%} of a peak of {peak / 1e9:.0f} GFLOPS"
    )


def decoding_quality(sides: dict[str, runs.Result], inputs: Inputs) -> str:
    def described(name: str, run: runs.Result) -> str:
        bleu = sacrebleu.corpus_bleu([*map(join, run["outputs"])], [inputs.references()])
        same = sum(map(list.__eq__, run["outputs"], sides["ours"]["outputs"]))
        return (
            f"\n  {name}: {run['speed']:.1f} a second, BLEU {bleu.score:.2f}, "
            f"{bleu.ratio:.2f} of the reference's length, {same} lines as ours"
        )

    return "".join(map(described, sides, sides.values()))


def row_name(contest: str, inputs: Inputs) -> str:
    is_base = inputs.base and ("transformer" in contest or "multitask" in contest)
    name = f"{contest}-base" if is_base else contest
    return f"{name}-gpu" if inputs.device == "gpu" else name


def measure(
    chosen: dict[str, tuple[Run, Run]], inputs: Inputs, rounds: int
) -> dict[Run, list[runs.Result]]:
    inputs.folder.mkdir(exist_ok=True)
    results: dict[Run, list[runs.Result]] = {run: [] for pair in chosen.values() for run in pair}
    for kind in {run[1] for run in results if run[0] in (runs.our_decoding, runs.their_decoding)}:
        print(f"The {kind} model learns first, unless it has already.", file=sys.stderr)
        perform((runs.our_model, kind), inputs)
    for _, (run, so_far) in product(range(rounds), results.items()):
        so_far.append(perform(run, inputs))
    return results


def race_to_quality(budgets: list[int], inputs: Inputs) -> None:
    """The rate falls to 0 at the last update, so each budget is a run of its own."""

    def described(run: runs.Result) -> str:
        return f"{run['bleu']:.2f} development BLEU in {run['seconds'] / 60:.1f} CPU minutes"

    peer = perform((time_to_quality.their_run,), inputs)
    print(f"{TO_QUALITY}: fairseq reaches {described(peer)}")
    for updates in sorted(budgets):
        ours = perform((time_to_quality.our_run, updates), inputs)
        print(f"{TO_QUALITY}: ours reaches {described(ours)}, with {updates} updates")
        if ours["bleu"] >= peer["bleu"]:
            return record(row_name(TO_QUALITY, inputs), ours["speed"], peer["speed"])
    sys.exit(f"{TO_QUALITY}: none of the --budgets was enough.")


def record(name: str, ours: float, peer: float) -> None:
    """In place of that row's last measurement."""
    others = [*read_lines(TABLE)] if TABLE.exists() else ["name\tours\tpeer\tratio"]
    kept = [row for row in others if row.split("\t")[0] != name]
    write_lines(TABLE, [*kept, f"{name}\t{ours:.2f}\t{peer:.2f}\t{ours / peer:.2f}"])


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.ArgumentDefaultsHelpFormatter
    )
    option = parser.add_argument
    option("--only", nargs="+", metavar="NAME", help="rows to measure")
    option("--results", type=Path, default="results/bench", help="for its corpora and models")
    option("--mirror", type=Path, help="as for snakemake")
    option("--device", choices=["cpu", "gpu"], default="cpu", help="a GPU implies --base")
    option("--base", action="store_true", help="Transformer base, in place of the laptop's")
    option("--rounds", type=int, default=3, help="of each run; a figure is their median")
    option("--updates", type=int, default=1500, help="that the decoded models learn for")
    option("--timed-updates", type=int, default=100, help="of each training run; at least 2")
    budgets: dict[str, Any] = {
        "type": int,
        "nargs": "+",
        "default": [1500, 2000, 2500, 3000, 4000, 6000],
    }
    option("--budgets", help=f"our numbers of updates to try in {TO_QUALITY}", **budgets)
    option("--lines", type=int, default=600, help="to decode, and to validate on")
    option("--length", type=int, help="decode only sources of this many pieces")
    return parser.parse_args()


def main() -> None:
    given = parse_arguments()
    base = given.base or given.device == "gpu"
    inputs = Inputs(
        given.results.resolve(), base, given.device, given.updates, given.lines, given.length
    )
    chosen = contests(given.timed_updates, given.device)
    rows = [*chosen, TO_QUALITY] if given.device == "cpu" and not base else [*chosen]
    if unknown := set(given.only or []) - set(rows):
        sys.exit(f"--only: there is no row {min(unknown)}; this machine has {', '.join(rows)}.")
    chosen = {name: pair for name, pair in chosen.items() if name in (given.only or rows)}
    inputs.build_corpora(given.mirror)

    results = measure(chosen, inputs, given.rounds)
    searched: dict[str, runs.Result] = {}
    for name, (ours, peer) in chosen.items():
        if name.startswith("train"):
            print(f"{name}: {training_quality(results[ours], results[peer], inputs)}")
        elif name == "share":
            together, in_turn = (results[run][0]["losses"] for run in (ours, peer))
            print(f"{name}: development losses {together} against {in_turn}")
        elif name.startswith("decode"):
            sides, kind = {"ours": results[ours][0]}, ours[1]
            if given.device == "gpu":
                sides["fairseq-generate"] = results[peer][0]
            elif kind == PEERS[kind]:
                searched[kind] = searched.get(kind) or perform((runs.their_search, kind), inputs)
                sides |= {"fairseq-generate": results[peer][0], "at our limit": searched[kind]}
            print(f"{name}: {decoding_quality(sides, inputs)}")
        speeds = (median(result["speed"] for result in results[run]) for run in (ours, peer))
        record(row_name(name, inputs), *speeds)

    if TO_QUALITY in (given.only or rows):
        race_to_quality(given.budgets, inputs)
    print(TABLE.read_text(encoding="utf-8"))


if __name__ == "__main__":
    main()
