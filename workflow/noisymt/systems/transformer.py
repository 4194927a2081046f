"""The Transformer, as a kind of system."""

from pathlib import Path
from typing import Any, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt, model_validator

from noisymt.core.layout import PHRASES
from noisymt.core.settings import Settings, Share
from noisymt.systems.neural.settings import Neural, NeuralDecoding, Options, Training

COPYING = "copying_transformer"  # Its name in fairseq.


class TransformerModel(Settings):
    layers: PositiveInt = 6
    """Layers in the encoder, and in the decoder."""
    embedding: PositiveInt = 512
    """The width of an embedding: a multiple of `heads`."""
    feedforward: PositiveInt = 2048
    """The width of the feed-forward layer."""
    heads: PositiveInt = 8
    """Heads of attention."""
    dropout: Share = 0.1
    """The share of units that is dropped in training."""
    pre_norm: bool = False
    """Normalises before each block, and not after it."""
    position_scale: PositiveFloat | None = None
    """Multiplies the sinusoids that mark positions. By default they have their usual size."""

    @model_validator(mode="after")
    def _heads_divide_embedding(self) -> Self:
        if self.embedding % self.heads:
            raise ValueError("`embedding` must be a multiple of `heads`")
        return self

    def complete(self, model: Any) -> None:
        """Gives a newly built model what fairseq has no option for."""
        from noisymt.systems.neural.positions import scale_sinusoids

        scale_sinusoids(model, self.position_scale or 1)

    def layer_weights(self) -> int:
        """About how many weights the encoder and the decoder have, without embeddings."""
        return self.layers * self.embedding * (12 * self.embedding + 4 * self.feedforward)

    def options(self) -> Options:
        return {
            "encoder-ffn-embed-dim": self.feedforward,
            "decoder-ffn-embed-dim": self.feedforward,
            "encoder-attention-heads": self.heads,
            "decoder-attention-heads": self.heads,
            "encoder-normalize-before": self.pre_norm,
            "decoder-normalize-before": self.pre_norm,
        }


class TranslatorModel(TransformerModel):
    copying: bool = False
    """Adds a last attention, by which it copies a source piece or translates one by itself."""
    rotary: bool | None = None
    """Self-attention also sees how far apart two pieces are. A head needs an even width."""

    @model_validator(mode="after")
    def _rotary_heads_are_even(self) -> Self:
        if self.rotary and self.embedding % (2 * self.heads):
            raise ValueError("with `rotary`, `embedding` must be a multiple of twice `heads`")
        return self

    def complete(self, model: Any) -> None:
        from noisymt.systems.neural.positions import make_rotary

        super().complete(model)
        if self.rotary:
            make_rotary(model)


class TransformerDecoding(NeuralDecoding):
    precision: Literal["auto", "float32", "int8"] = "auto"  # type: ignore[assignment]
    """`auto` is float16 on a GPU. `int8` is for a CPU."""
    guide: float | None = Field(default=None, gt=0, le=100)
    """The weight of a phrase table that guides the search, against 1 for the model. Try 0.7."""


class Transformer(Neural):
    preset = "transformer"
    first_batches = (1, 30)  # It loads in a moment, so its first lines can come at once.

    kind: Literal["transformer"]
    """A Transformer."""
    model: TranslatorModel = TranslatorModel()
    """The model's shape. The defaults are Transformer base, which needs a GPU."""
    training: Training = Training()
    """How fairseq trains it."""
    decoding: TransformerDecoding = TransformerDecoding()

    def architecture(self) -> Options:
        return {"arch": COPYING if self.model.copying else "transformer", **self.model.options()}

    def bare_model(self, dictionary: Any) -> Any:
        from noisymt.systems.neural import bare

        return bare.Transformer(self.model, dictionary, decoder=1)

    def export(self, model: Any, folder: Path) -> None:
        from noisymt.systems.neural.export import export

        if not (self.model.copying or self.model.rotary):  # Only our own search has these.
            export(model, self.model, folder)

    def decoder(self) -> str:
        guided = self.decoding.guide
        return "neural.decoder:GuidedDecoder" if guided else "neural.ctranslate:fastest_decoder"

    def rule_files(self) -> list[str]:
        files = super().rule_files()
        return [*files, "neural/guide/rules"] if self.decoding.guide else files

    def contents(self) -> list[str]:
        folders = super().contents()
        return [*folders, PHRASES] if self.decoding.guide else folders
