"""fast_align in a process of its own: Thot and torch each bring an OpenMP runtime."""

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.subwords import Pair


def align_in_subprocess(
    pairs: Sequence[Pair], model: Path | None = None, training: Sequence[Pair] = ()
) -> list[list[tuple[int, int]]]:
    """Links for each pair, from a saved `model` or else from one trained on `training`."""
    if not pairs:
        return []
    request = {"pairs": pairs, "model": model and str(model), "training": training}
    worker = subprocess.run(
        [sys.executable, "-m", __name__],
        input=json.dumps(request).encode(),
        stdout=subprocess.PIPE,
        env=os.environ | {"OMP_NUM_THREADS": "1"},  # Threads would sum in a changing order.
    )
    if worker.returncode:
        raise InputError(f"fast_align failed, with exit code {worker.returncode}.")
    return [[(i, j) for i, j in links] for links in json.loads(worker.stdout)]


def _serve() -> None:
    from noisymt.alignment.fast_align import Aligner

    request = json.load(sys.stdin)
    model = request["model"]
    aligner = Aligner.load(Path(model)) if model else Aligner.train(request["training"])
    json.dump([aligner.align(source, target) for source, target in request["pairs"]], sys.stdout)


if __name__ == "__main__":
    _serve()
