"""The kinds of system and their settings. Defaults are the full-scale ones."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from noisymt.experiment.base import Name, Settings

Share = Annotated[float, Field(ge=0, lt=1)]


class Decoding(Settings):
    beam: PositiveInt = 5
    unknowns: Literal["copy", "attention", "fast_align"]


class _System(Settings):
    engine: ClassVar[str]
    decoder: ClassVar[str]  # The module, under noisymt.systems, whose `Decoder` translates.
    aligner_pairs: ClassVar[int] = 50_000  # Enough to place unknowns.
    lines_at_once: ClassVar[int] = 2000  # When translating.

    train: Name
    dev: Name
    vocabulary: Name
    max_pieces: int = Field(default=70, ge=10, le=190)  # Thot returns nothing above 200 tokens.


class PhraseModel(Settings):
    max_phrase_length: int = Field(default=7, ge=1, le=10)
    ngram_order: int = Field(default=5, ge=2, le=6)
    distortion_limit: NonNegativeInt = 0


class Tuning(Settings):
    rounds: NonNegativeInt = 4
    lines: PositiveInt = 500


class PhraseDecoding(Decoding):
    unknowns: Literal["copy"] = "copy"


class PhraseBased(_System):
    engine = "Thot"
    decoder = "phrase_based.decoder"
    aligner_pairs = 1_000_000
    lines_at_once = 1

    kind: Literal["phrase-based"]
    model: PhraseModel = PhraseModel()
    tuning: Tuning = Tuning()
    decoding: PhraseDecoding = PhraseDecoding()


class Training(Settings):
    updates: PositiveInt = 100_000
    batch_tokens: int = Field(default=4000, ge=200)
    rate: PositiveFloat = 0.0005
    schedule: Literal["inverse-sqrt", "linear", "plateau"] = "inverse-sqrt"
    warmup: PositiveInt = 4000
    label_smoothing: Share = 0.1
    validate_every: PositiveInt = 1000
    patience: PositiveInt = 5


class _Neural(_System):
    engine = "fairseq"
    decoder = "neural.decoder"


class LstmModel(Settings):
    layers: PositiveInt = 2
    embedding: PositiveInt = 512
    hidden: int = Field(default=1024, gt=0, multiple_of=2)
    dropout: Share = 0.3
    # From fairseq's own start, within 0.1 of zero, a toy-sized LSTM never learns to attend.
    unit_embeddings: bool = False


class LstmTraining(Training):
    rate: PositiveFloat = 0.001
    schedule: Literal["inverse-sqrt", "linear", "plateau"] = "plateau"


class LstmDecoding(Decoding):
    unknowns: Literal["attention", "fast_align"] = "fast_align"


class Seq2Seq(_Neural):
    kind: Literal["seq2seq"]
    model: LstmModel = LstmModel()
    training: LstmTraining = LstmTraining()
    decoding: LstmDecoding = LstmDecoding()


class TransformerModel(Settings):
    layers: PositiveInt = 6
    embedding: PositiveInt = 512
    feedforward: PositiveInt = 2048
    heads: PositiveInt = 8
    dropout: Share = 0.1
    pre_norm: bool = False

    @model_validator(mode="after")
    def _heads_divide_embedding(self) -> Self:
        if self.embedding % self.heads:
            raise ValueError("`embedding` must be a multiple of `heads`")
        return self


class TransformerDecoding(Decoding):
    unknowns: Literal["attention", "fast_align"] = "attention"


class Transformer(_Neural):
    kind: Literal["transformer"]
    model: TransformerModel = TransformerModel()
    training: Training = Training()
    decoding: TransformerDecoding = TransformerDecoding()


Neural = Annotated[Seq2Seq | Transformer, Field(discriminator="kind")]
System = Annotated[PhraseBased | Seq2Seq | Transformer, Field(discriminator="kind")]
