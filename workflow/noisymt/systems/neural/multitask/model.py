"""One encoder, a decoder that denoises, and a decoder that translates by attending to both."""

from argparse import Namespace
from functools import partial
from typing import Any, Self

import torch
from fairseq.models import BaseFairseqModel, register_model, register_model_architecture
from fairseq.models.transformer import TransformerDecoder, TransformerModel, base_architecture
from torch import Tensor, nn

from noisymt.systems.multitask import ARCHITECTURE
from noisymt.systems.neural import packed
from noisymt.systems.neural.batches import previous_tokens
from noisymt.systems.neural.copying import CopyingSteps, Pointer
from noisymt.systems.neural.transformer import Memory, TransformerSteps, encode

# fairseq's options that the training pass and the search would ignore.
FIXED = {
    "activation_fn": "relu",
    "activation_dropout": 0,
    "attention_dropout": 0,
    "layernorm_embedding": False,
    "no_token_positional_embeddings": False,
}


class DualAttention(nn.Module):  # type: ignore[misc]
    """Takes the place of a layer's encoder attention, inside its one residual and one norm."""

    def __init__(self, to_encoder: nn.Module, to_denoiser: nn.Module) -> None:
        super().__init__()
        self.to_encoder = to_encoder
        self.to_denoiser = to_denoiser
        d = to_encoder.embed_dim
        self.merge = nn.Linear(2 * d, d)
        nn.init.xavier_uniform_(self.merge.weight)
        nn.init.zeros_(self.merge.bias)

    def forward(
        self, query: Tensor, key: Any, value: Any, key_padding_mask: Any, **options: Any
    ) -> tuple[Tensor, Tensor | None]:
        """W[An; Ac] + b, and the weights of An. Keys, values and masks come in pairs."""
        a_n, weights = self.to_encoder(query, key[0], value[0], key_padding_mask[0], **options)
        a_c, _ = self.to_denoiser(query, key[1], value[1], key_padding_mask[1], **options)
        return self.merged(a_n, a_c), weights

    def merged(self, a_n: Tensor, a_c: Tensor) -> Tensor:
        return self.merge(torch.cat([a_n, a_c], dim=-1))


class DualDecoder(TransformerDecoder):  # type: ignore[misc]
    def build_decoder_layer(self, args: Any, no_encoder_attn: bool = False) -> nn.Module:
        layer = super().build_decoder_layer(args, no_encoder_attn)
        second = layer.build_encoder_attention(layer.embed_dim, self.cfg)
        layer.encoder_attn = DualAttention(layer.encoder_attn, second)
        return layer


@register_model(ARCHITECTURE)
class MultitaskTransformer(BaseFairseqModel):  # type: ignore[misc]
    add_args = TransformerModel.add_args

    def __init__(self, encoder: nn.Module, denoiser: nn.Module, translator: nn.Module) -> None:
        super().__init__()
        self.encoder = encoder
        self.denoiser = denoiser
        self.translator = translator
        self.pointer: Pointer | None = None  # It changes only what the denoiser writes.

    @classmethod
    def build_model(cls, args: Namespace, task: Any) -> Self:
        plain = TransformerModel.build_model(args, task)
        if changed := [name for name, value in FIXED.items() if getattr(args, name) != value]:
            raise ValueError(f"{ARCHITECTURE} does not support the option {changed[0]}.")
        translator = DualDecoder(args, task.target_dictionary, plain.decoder.embed_tokens)
        return cls(plain.encoder, plain.decoder, translator)

    def forward(self, noisy: Tensor, clean: Tensor, target: Tensor) -> tuple[Tensor, Tensor]:
        """The states for P(clean | noisy) and for P(target | noisy, clean), both teacher-forced.

        Each is packed, as tokens × d.
        """
        h_n = packed.encode(self.encoder, noisy)
        to_noisy = partial(packed.attend, memory=h_n)
        dictionary = self.encoder.dictionary
        h_c = packed.decode(self.denoiser, previous_tokens(clean, dictionary), to_noisy)

        def to_both(dual: DualAttention, x: packed.Packed) -> Tensor:
            a_n = to_noisy(dual.to_encoder, x)
            return dual.merged(a_n, packed.attend(dual.to_denoiser, x, h_c))

        h_t = packed.decode(self.translator, previous_tokens(target, dictionary), to_both)
        if self.pointer:
            return self.pointer.with_copies(h_c, h_n, self.encoder.embed_tokens(noisy)), h_t.states
        return h_c.states, h_t.states

    def encode(self, noisy: Tensor) -> Memory:
        return encode(self.encoder, noisy)

    def denoiser_steps(self, h_n: Memory, noisy: Tensor) -> TransformerSteps:
        if self.pointer:
            return CopyingSteps(self.denoiser, h_n, self.pointer, noisy)
        return TransformerSteps(self.denoiser, h_n)

    def denoise(self, h_n: Memory, clean: Tensor) -> tuple[Memory, Tensor]:
        h_c, attention = self._force(self.denoiser, clean, h_n)
        if self.pointer:
            states, memory = (h.states.transpose(0, 1) for h in (h_c, h_n))
            attention = self.pointer.weights(states, memory, h_n.padding)
        return h_c, attention

    def translate(self, h_n: Memory, h_c: Memory, target: Tensor) -> tuple[Memory, Tensor]:
        return self._force(self.translator, target, h_n, h_c)

    def max_positions(self) -> int:
        return int(self.encoder.max_positions())

    @staticmethod
    def _force(decoder: nn.Module, tokens: Tensor, *memories: Memory) -> tuple[Memory, Tensor]:
        """The state that predicts each of `tokens`, which are padded on the right, and the
        attention to the encoder (batch × length × source).
        """
        # fairseq's layers hand these on unread, so DualAttention can be given pairs.
        states, masks = memories[0] if len(memories) == 1 else zip(*memories, strict=True)
        context = {"encoder_out": [states], "encoder_padding_mask": [masks]}
        top, extra = decoder.extract_features(previous_tokens(tokens, decoder.dictionary), context)
        return Memory(top.transpose(0, 1), tokens.eq(decoder.padding_idx)), extra["attn"][0]


register_model_architecture(ARCHITECTURE, ARCHITECTURE)(base_architecture)
