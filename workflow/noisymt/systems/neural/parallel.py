"""One system trained by several processes, on the very batches that one process would see."""

from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import torch

from noisymt.systems.neural.settings import Options
from noisymt.systems.neural.strict import StrictTrainer

MEETING_PLACE = Path("processes")  # A file, so that jobs on one node never compete for a port.


class SharedBatchTrainer(StrictTrainer):
    """fairseq would give each process batches of its own, and so multiply the batch size."""

    def get_train_iterator(self, *arguments: Any, **options: Any) -> Any:
        return super().get_train_iterator(*arguments, **options | {"shard_batch_itr": False})

    def train_step(self, samples: list[Any], **options: Any) -> Any:
        if self.data_parallel_world_size > 1:
            samples = [self._share_of(batch) for batch in samples]
        return super().train_step(samples, **options)

    def _share_of(self, batch: Any) -> Any:
        dataset = self.task.dataset("train")
        rows = batch["id"].tolist()[self.data_parallel_rank :: self.data_parallel_world_size]
        return dataset.collater([dataset[row] for row in rows])


def is_first_process() -> bool:
    return not torch.distributed.is_initialized() or torch.distributed.get_rank() == 0


def run_on(devices: list[str], train: Callable[[Options], None], options: Options) -> None:
    """This process takes the first device, so that it is the one to show progress and errors."""
    options = options | {"distributed-world-size": len(devices), "ddp-backend": "legacy_ddp"}
    MEETING_PLACE.unlink(missing_ok=True)
    work = devices, train, options
    others = torch.multiprocessing.spawn(_follow, work, len(devices) - 1, join=False, daemon=True)
    _run(0, *work)
    while not others.join():
        pass


def _follow(index: int, *work: Any) -> None:
    _run(index + 1, *work)


def _run(rank: int, devices: list[str], train: Callable[[Options], None], options: Options) -> None:
    with _seeing_only(devices[rank]):
        _run_in_step(rank, devices, train, options)


def _seeing_only(device: str) -> Any:
    """Even under `--cpu`, fairseq and torch use a GPU for some things if they find one."""
    if device == "cpu":
        return patch.object(torch.cuda, "is_available", lambda: False)
    torch.backends.cuda.enable_cudnn_sdp(False)
    return torch.cuda.device(device)


def _run_in_step(
    rank: int, devices: list[str], train: Callable[[Options], None], options: Options
) -> None:
    if len(devices) == 1:
        return train(options)
    torch.set_num_threads(max(1, torch.get_num_threads() // len(devices)))
    torch.distributed.init_process_group(
        "gloo" if devices[rank] == "cpu" else "nccl",
        store=torch.distributed.FileStore(str(MEETING_PLACE), len(devices)),
        world_size=len(devices),
        rank=rank,
    )
    train(options | {"distributed-rank": rank})
    torch.distributed.destroy_process_group()
