"""How much of a GPU's memory a model needs, by the sizes of its weights.

These need only be near: a job that outgrows its share starts again with a larger one.
"""

from typing import Any

from noisymt.systems.neural.device import free_bytes

# How many source pieces to search at once, over all beams.
CPU_BATCH_PIECES, GPU_BATCH_PIECES = 20_000, 200_000
# In bytes, for each of a token's activations.
TRAINING_BYTES, SEARCH_BYTES = 32, 0.5
# The same two, for our search of a Transformer whose weights are float16.
HALF_BATCH_PIECES, HALF_SEARCH_BYTES = 600_000, 0.25
STOCK_SEARCH = 4  # fairseq's search and transformers' take this many times as much as ours.
WORKSPACE = 2**30  # For the libraries' buffers, and the gaps between tensors of changing shapes.
TRAINING_COPIES = 7  # The weights, two gradients, two moments, and a checkpoint's as it loads.


def weight_bytes(model: Any) -> int:
    return sum(weights.nbytes for weights in model.parameters())


def activations(model: Any) -> int:
    """How many numbers the model's matrices give for one token."""
    return sum(len(weights) for weights in model.parameters() if weights.dim() == 2)


def training_bytes(model: Any, batch_tokens: int) -> int:
    batch = TRAINING_BYTES * activations(model) * batch_tokens
    return TRAINING_COPIES * weight_bytes(model) + batch + WORKSPACE


def search_bytes(model: Any, half: bool = False) -> int:
    """With the weights twice, for their copies in half precision."""
    pieces, each = _search_batch(model, half)
    return 2 * weight_bytes(model) + int(each * pieces)


def batch_pieces(model: Any, device: str, half: bool = False) -> int:
    """For a model that is on the device already."""
    if device == "cpu":
        return CPU_BATCH_PIECES
    pieces, each = _search_batch(model, half)
    return min(pieces, int(free_bytes(device) / each))


def _search_batch(model: Any, half: bool) -> tuple[int, float]:
    """The most pieces in a GPU's batch, and the bytes for each."""
    if half:
        return HALF_BATCH_PIECES, HALF_SEARCH_BYTES * activations(model)
    return GPU_BATCH_PIECES, SEARCH_BYTES * activations(model)
