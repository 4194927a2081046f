"""A Transformer with a way to copy: a last attention, over the source's own embeddings.

The output layer is the same embeddings, so adding one to a state raises that piece's score. A
gate says how much to copy, and a learnt map of the embedding translates word for word, as in
Nguyen and Chiang (2018).
"""

import math
from argparse import Namespace
from typing import Any, Self

from torch import Tensor, nn

from noisymt.systems.neural import compat  # noqa: F401
from noisymt.systems.neural.packed import Packed
from noisymt.systems.neural.transformer import Memory, TransformerSteps, softmax_without
from noisymt.systems.transformer import COPYING

# isort: split
from fairseq.models import register_model, register_model_architecture
from fairseq.models.transformer import TransformerModel, base_architecture


class Pointer(nn.Module):  # type: ignore[misc]
    def __init__(self, d: int) -> None:
        super().__init__()
        self.query, self.lexicon = nn.Linear(d, d), nn.Linear(d, d, bias=False)
        self.gate = nn.Linear(d, 1)

    def weights(self, states: Tensor, memory: Tensor, padding: Tensor) -> Tensor:
        """rows × outputs × source, from rows × outputs × d and rows × source × d."""
        scores = self.query(states) @ memory.mT / math.sqrt(states.size(2))
        return softmax_without(padding[:, None], scores)

    def forward(self, states: Tensor, memory: Tensor, embedded: Tensor, padding: Tensor) -> Tensor:
        pointed = self.weights(states, memory, padding) @ embedded
        pointed = nn.functional.rms_norm(pointed, pointed.shape[2:], eps=1e-5)
        return states + self.gate(states).sigmoid() * pointed + self.lexicon(pointed)

    def with_copies(self, top: Packed, memory: Packed, embedded: Tensor) -> Tensor:
        """The training pass's last states, as tokens × d."""
        states, encoded = (x.places.pad(x.states) for x in (top, memory))
        return top.places.pack(self(states, encoded, embedded, ~memory.places.real))


@register_model(COPYING)
class CopyingTransformer(TransformerModel):  # type: ignore[misc]
    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> Self:
        model: Self = super().build_model(args, task)
        model.pointer = Pointer(args.decoder_embed_dim)
        return model

    def forward(
        self, src_tokens: Tensor, src_lengths: Tensor, prev_output_tokens: Tensor
    ) -> tuple[Tensor, Any]:
        """As fairseq's models: the logits, and as the attention, where it points."""
        encoded = self.encoder(src_tokens)
        states, _ = self.decoder.extract_features(prev_output_tokens, encoded)
        memory = encoded["encoder_out"][0].transpose(0, 1)
        padding = encoded["encoder_padding_mask"][0]
        top = self.pointer(states, memory, self.encoder.embed_tokens(src_tokens), padding)
        attention = self.pointer.weights(states, memory, padding)
        return self.decoder.output_layer(top), {"attn": [attention]}


class CopyingSteps(TransformerSteps):
    def __init__(self, decoder: Any, memory: Memory, pointer: Pointer, source: Tensor) -> None:
        super().__init__(decoder, memory)
        self.pointer, embedded = pointer, decoder.embed_tokens(source)
        self.source = [memory.states.transpose(0, 1).contiguous(), embedded, memory.padding]

    def __call__(self, previous: Tensor) -> Tensor:
        return self.pointer(super().__call__(previous), *self.source)

    def keep_rows(self, rows: Tensor) -> None:
        super().keep_rows(rows)
        self.source = [part.index_select(0, rows) for part in self.source]


register_model_architecture(COPYING, COPYING)(base_architecture)
