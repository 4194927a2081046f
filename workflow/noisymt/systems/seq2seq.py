"""The attentional LSTM, as a kind of system."""

from typing import Any, Literal

from pydantic import Field, PositiveFloat, PositiveInt

from noisymt.core.settings import Settings, Share
from noisymt.systems.neural.settings import Neural, NeuralDecoding, Options, Schedule, Training


class LstmModel(Settings):
    layers: PositiveInt = 2
    """Layers in the encoder, and in the decoder."""
    embedding: PositiveInt = 512
    """The width of an embedding."""
    hidden: int = Field(default=1024, gt=0, multiple_of=2)
    """Units in a layer. An even number."""
    dropout: Share = 0.3
    """The share of units that is dropped in training."""
    unit_embeddings: bool = False
    """Starts embeddings at unit variance, without which a toy-sized LSTM never learns to attend."""

    def complete(self, model: Any) -> None:
        """fairseq has an option for all of it."""

    def layer_weights(self) -> int:
        """About how many weights the encoder and the decoder have, without embeddings."""
        return self.layers * self.hidden * (8 * self.embedding + 10 * self.hidden)


class LstmTraining(Training):
    rate: PositiveFloat = 0.001
    schedule: Schedule = "plateau"


class LstmDecoding(NeuralDecoding):
    unknowns: Literal["attention", "fast_align"] = "fast_align"
    """What links an unknown token to the source."""


class Seq2Seq(Neural):
    preset = "seq2seq"

    kind: Literal["seq2seq"]
    """An attentional LSTM."""
    model: LstmModel = LstmModel()
    """The model's shape. The defaults are the first paper's, which need a GPU."""
    training: LstmTraining = LstmTraining()
    """How fairseq trains it."""
    decoding: LstmDecoding = LstmDecoding()

    def architecture(self) -> Options:
        return {
            "arch": "lstm",
            "encoder-bidirectional": True,
            "encoder-hidden-size": self.model.hidden // 2,  # In each direction.
            "decoder-hidden-size": self.model.hidden,
            "decoder-out-embed-dim": self.model.embedding,
        }

    def bare_model(self, dictionary: Any) -> Any:
        from noisymt.systems.neural import bare

        return bare.Lstm(self.model, dictionary)

    def has_unit_embeddings(self) -> bool:
        return self.model.unit_embeddings

    def decoder(self) -> str:
        return "neural.decoder:LstmDecoder"
