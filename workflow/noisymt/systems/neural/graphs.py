"""Training on one GPU by CUDA graphs, as Python takes far longer to launch an update than the GPU
takes to make it. A graph has fixed shapes, so every batch is padded to one of about twenty.
"""

import math
from collections.abc import Callable, Sequence
from copy import deepcopy
from typing import Any

import torch
from torch import Tensor
from torch.nn.functional import pad

from noisymt.systems.neural.strict import StrictTrainer

# isort: split
from fairseq import metrics


def fixed_shape(length: int, batch_tokens: int) -> tuple[int, int]:
    """Rows and columns that hold any batch of that length.

    Each doubling of the length has four shapes: lengths of 17 to 20 get 20 columns, and the rows
    that a batch of 17 can have.
    """
    step = max(1, 2 ** ((length - 1).bit_length() - 3))
    columns = math.ceil(length / step) * step
    return batch_tokens // (columns - step + 1), columns


def texts_in(batch: dict[str, Any]) -> dict[str, Tensor]:
    """A batch's tensors of rows × length, by name."""
    parts = batch | batch["net_input"]
    return {name: p for name, p in parts.items() if torch.is_tensor(p) and p.dim() == 2}


def stacked(texts: list[Tensor], batch_tokens: int, padding: int) -> Tensor:
    """texts × rows × columns, in their fixed shape."""
    rows, columns = fixed_shape(max(text.size(1) for text in texts), batch_tokens)
    return torch.stack(
        [pad(t, (0, columns - t.size(1), 0, rows - len(t)), value=padding) for t in texts]
    )


def working_copy(model: Any, precision: torch.dtype) -> Any:
    """With its linear layers in `precision`, or autocast would cast each by a kernel of its own."""
    copy = deepcopy(model).train()
    embeddings = copy.encoder.embed_tokens.weight  # The output layer's weights too.
    for module in copy.modules():
        if isinstance(module, torch.nn.Linear) and module.weight is not embeddings:
            module.to(precision)
    return copy


@torch.no_grad()  # type: ignore[untyped-decorator]
def _copy(sources: Sequence[Tensor], targets: Sequence[Tensor]) -> None:
    """With one kernel for each precision."""
    pairs = list(zip(sources, targets, strict=True))
    for types in dict.fromkeys((source.dtype, target.dtype) for source, target in pairs):
        alike = [(s.contiguous(), t) for s, t in pairs if (s.dtype, t.dtype) == types]
        torch._foreach_copy_([t for _, t in alike], [s for s, _ in alike])


class Graph:
    """Does `work` again on new values of its inputs, with one launch."""

    def __init__(
        self, work: Callable[..., Tensor], inputs: list[Tensor], stream: Any, pool: Any
    ) -> None:
        self.inputs = [given.cuda() for given in inputs]
        # What a first call sets up, such as a table of angles, must not become part of the graph.
        stream.wait_stream(torch.cuda.current_stream())
        with torch.cuda.stream(stream):
            work(*self.inputs)
            stream.synchronize()
            torch.cuda.empty_cache()  # Graphs have a pool of their own, and cannot take it back.
            self.graph = torch.cuda.CUDAGraph()
            self.graph.capture_begin(pool)
            try:
                self.output = work(*self.inputs)
            finally:
                self.graph.capture_end()

    def __call__(self, inputs: list[Tensor]) -> Tensor:
        for place, given in zip(self.inputs, inputs, strict=True):
            place.copy_(given.pin_memory(), non_blocking=True)
        self.graph.replay()
        return self.output.clone()  # The graphs share their memory, so the next one overwrites it.


class GraphedTrainer(StrictTrainer):
    """fairseq's update, with no wait for the GPU. So it is validation that notices divergence."""

    def __init__(self, *arguments: Any, bfloat16: bool) -> None:
        super().__init__(*arguments)
        self.batch_tokens = self.cfg.dataset.max_tokens
        self.parameters = list(self.model.parameters())
        for weights in self.parameters:
            weights.grad = torch.zeros_like(weights)  # Every graph writes to these.
        self.working_copy = working_copy(self.model, torch.bfloat16 if bfloat16 else torch.float32)
        self.graphs: dict[torch.Size, Graph] = {}
        self.stream, self.pool = torch.cuda.Stream(), torch.cuda.graph_pool_handle()

    def train_step(self, samples: list[Any], **options: Any) -> Any:
        [batch] = samples
        texts = texts_in(batch)
        tokens = stacked([*texts.values()], self.batch_tokens, self.criterion.padding_idx)
        inputs = [tokens, torch.tensor(batch["ntokens"])]
        if tokens.shape not in self.graphs:
            self.graphs[tokens.shape] = self._capture([*texts], inputs)
        self._set_seed()
        loss = self.graphs[tokens.shape](inputs)
        self.optimizer.step()
        self.set_num_updates(self.get_num_updates() + 1)
        metrics.log_scalar("loss", loss, batch["ntokens"], round=3)
        metrics.log_speed("ups", 1.0, priority=100, round=2)
        return {"loss": loss}

    def _capture(self, names: list[str], inputs: list[Tensor]) -> Graph:
        def set_gradients(tokens: Tensor, target_tokens: Tensor) -> Tensor:
            """Returns the loss, in bits per token."""
            texts = dict(zip(names, tokens, strict=True))
            sizes = {"ntokens": target_tokens, "nsentences": tokens.size(1)}
            working = list(self.working_copy.parameters())
            _copy(self.parameters, working)
            total, *_ = self.criterion(self.working_copy, {"net_input": texts, **texts, **sizes})
            loss = total / target_tokens
            _copy(torch.autograd.grad(loss, working), [weights.grad for weights in self.parameters])
            torch.nn.utils.clip_grad_norm_(self.parameters, self.cfg.optimization.clip_norm)
            return loss.detach() / math.log(2)

        return Graph(set_gradients, inputs, self.stream, self.pool)
