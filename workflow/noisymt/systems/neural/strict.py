"""fairseq's trainer, without the two places where it silently trains another model than asked."""

from typing import Any

from noisymt.systems.neural import compat  # noqa: F401

# isort: split
from fairseq.trainer import Trainer


class StrictTrainer(Trainer):  # type: ignore[misc]
    def load_checkpoint(self, *arguments: Any, **options: Any) -> Any:
        """fairseq saves an epoch's last checkpoint before the schedule has seen its loss."""
        state = super().load_checkpoint(*arguments, **options)
        if state and state["train_iterator"]["iterations_in_epoch"] == 0:
            self.lr_step(state["train_iterator"]["epoch"] - 1, state["val_loss"])
        return state

    def train_step(self, samples: list[Any], **options: Any) -> Any:
        """fairseq would drop a batch that runs out of memory."""
        return super().train_step(samples, raise_oom=True)

    def valid_step(self, sample: Any, **options: Any) -> Any:
        """To make room, fairseq would drop the tensors that CUDA graphs write gradients to."""
        return super().valid_step(sample, raise_oom=True)
