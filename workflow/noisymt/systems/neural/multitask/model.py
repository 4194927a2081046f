"""One encoder, a decoder that denoises, and a decoder that translates by attending to both."""

from argparse import Namespace
from typing import Any, Self

from fairseq.models import BaseFairseqModel, register_model, register_model_architecture
from fairseq.models.transformer import TransformerDecoder, TransformerModel, base_architecture
from torch import Tensor, nn

from noisymt.systems.multitask import ARCHITECTURE
from noisymt.systems.neural.bare import DualAttention
from noisymt.systems.neural.pointer import Pointer
from noisymt.systems.neural.shapes import previous_tokens
from noisymt.systems.neural.transformer import decode, encode

# fairseq's options that the training pass and the search would ignore.
FIXED = {
    "activation_fn": "relu",
    "activation_dropout": 0,
    "attention_dropout": 0,
    "layernorm_embedding": False,
    "no_token_positional_embeddings": False,
}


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
        dictionary = self.encoder.dictionary
        h_n = encode(self.encoder, noisy)
        h_c, _ = decode(self.denoiser, previous_tokens(clean, dictionary), h_n)
        h_t, _ = decode(self.translator, previous_tokens(target, dictionary), h_n, h_c)
        if self.pointer:
            return self.pointer.with_copies(h_c, h_n, self.encoder.embed_tokens(noisy)), h_t.states
        return h_c.states, h_t.states

    def max_positions(self) -> int:
        return int(self.encoder.max_positions())


register_model_architecture(ARCHITECTURE, ARCHITECTURE)(base_architecture)
