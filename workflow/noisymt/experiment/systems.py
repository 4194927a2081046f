"""The kinds of system and their settings. Defaults are the full-scale ones."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, NonNegativeInt, PositiveFloat, PositiveInt, model_validator

from noisymt.experiment.base import Name, Settings, Share, UserPath, merged
from noisymt.experiment.data import Column, Reading, source_column

Weight = Annotated[float, Field(ge=0, le=1)]
Direction = Literal["forward", "reverse"]
Schedule = Literal["inverse-sqrt", "linear", "plateau", "constant"]
Engine = Literal["thot", "moses"]
Side = Literal["source", "target", "denoised"]


class Sides(Settings):
    """How a system sees a corpus."""

    direction: Direction = "forward"
    column: Literal["clean", "noisy"] | None = None
    tag: Name | None = None
    denoised: bool = False

    def columns(self, available: Collection[Column]) -> dict[Side, Column]:
        """The column for what it reads, and for each thing that it writes."""
        ours = self.column if self.column and self.column in available else source_column(available)
        if self.direction == "reverse":
            return {"source": "target", "target": ours}
        pair: dict[Side, Column] = {"source": ours, "target": "target"}
        return {**pair, "denoised": "clean"} if self.denoised else pair


class Decoding(Settings):
    beam: PositiveInt = 5
    cut_at: int | None = Field(default=None, ge=5)  # Pieces; the system's `max_pieces` still holds.
    spans: bool = False
    copy_rare: NonNegativeInt = 0
    repair: bool = False
    case: bool = False
    guards: bool = False

    @property
    def is_shielded(self) -> bool:
        return any((self.spans, self.copy_rare, self.repair, self.case, self.guards))


class _System(Settings):
    """Each kind has an `engine_name` for tables, and a `decoder`: the module, under
    noisymt.systems, whose `Decoder` translates.
    """

    first_batches: ClassVar[tuple[int, ...]] = ()  # Their lines, before `lines_at_once` holds.

    direction: Direction = "forward"
    max_pieces: int = Field(default=70, ge=10, le=190)  # Thot returns nothing above 200 tokens.
    decoding: Decoding

    @property
    def piece_limit(self) -> int:
        """Of a part that is translated."""
        return min(self.max_pieces, self.decoding.cut_at or self.max_pieces)

    @property
    def lines_at_once(self) -> int:
        """When translating."""
        return 10_000


class Trained(_System):
    aligner_pairs: ClassVar[int] = 50_000  # Enough to place unknowns.

    train: Name
    dev: Name
    vocabulary: Name
    column: Literal["clean", "noisy"] | None = None

    @property
    def sides(self) -> Sides:
        return Sides(direction=self.direction, column=self.column)

    def recipe(self) -> str:
        """The settings that shape its model."""
        return self.model_dump_json(exclude_defaults=True, exclude={"decoding", "shards"})


class PhraseModel(Settings):
    max_phrase_length: int = Field(default=7, ge=1, le=10)
    ngram_order: int = Field(default=5, ge=2, le=6)
    distortion_limit: NonNegativeInt


class Tuning(Settings):
    rounds: NonNegativeInt
    lines: PositiveInt = 500


class PhraseDecoding(Decoding):
    beam: PositiveInt  # Thot's stack size, or Moses's pop limit.
    unknowns: Literal["copy"] = "copy"


_ENGINE_DEFAULTS = {
    "thot": {"model": {"distortion_limit": 0}, "tuning": {"rounds": 4}, "decoding": {"beam": 5}},
    "moses": {"model": {"distortion_limit": 6}, "tuning": {"rounds": 6}, "decoding": {"beam": 400}},
}


class PhraseBased(Trained):
    aligner_pairs = 1_000_000

    kind: Literal["phrase-based"]
    engine: Engine = "thot"
    model: PhraseModel
    tuning: Tuning
    decoding: PhraseDecoding
    shards: int = Field(default=2, ge=1, le=1000)  # Jobs that align the corpus for Moses.

    @model_validator(mode="before")
    @classmethod
    def _with_engine_defaults(cls, given: Any) -> Any:
        return merged(_ENGINE_DEFAULTS["moses" if given.get("engine") == "moses" else "thot"], given)

    @property
    def engine_name(self) -> str:
        return self.engine.capitalize()

    @property
    def decoder(self) -> str:
        return f"{self.engine}.decoder"

    @property
    def lines_at_once(self) -> int:
        """Moses reads through its whole tables for each batch."""
        return 50_000 if self.engine == "moses" else 1


class Training(Settings):
    updates: PositiveInt = 100_000
    epochs: PositiveInt | None = None  # If given, it takes the place of `updates`.
    batch_tokens: int = Field(default=4000, ge=200)
    rate: PositiveFloat = 0.0005
    schedule: Schedule = "inverse-sqrt"
    warmup: PositiveInt = 4000
    label_smoothing: Share = 0.1
    validate_every: PositiveInt = 1000
    patience: PositiveInt = 5


class Augment(Settings):
    placeholders: Share = 0
    noise: Share = 0
    subwords: Share = 0
    copies: int = Field(default=1, ge=1, le=20)


class Neural(Trained):
    engine_name: ClassVar[str] = "fairseq"
    decoder: ClassVar[str] = "neural.decoder"

    parent: Name | None = None
    tag: Name | None = None  # For text that has none. A system without it ignores all tags.
    augment: Augment | None = None

    @property
    def sides(self) -> Sides:
        return Sides(direction=self.direction, column=self.column, tag=self.tag)


class LstmModel(Settings):
    layers: PositiveInt = 2
    embedding: PositiveInt = 512
    hidden: int = Field(default=1024, gt=0, multiple_of=2)
    dropout: Share = 0.3
    # From fairseq's own start, within 0.1 of zero, a toy-sized LSTM never learns to attend.
    unit_embeddings: bool = False


class LstmTraining(Training):
    rate: PositiveFloat = 0.001
    schedule: Schedule = "plateau"


class NeuralDecoding(Decoding):
    precision: Literal["auto", "float32"] = "auto"  # `auto` is float16 on a GPU.


class LstmDecoding(NeuralDecoding):
    unknowns: Literal["attention", "fast_align"] = "fast_align"


class Seq2Seq(Neural):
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
    precision: Literal["auto", "float32", "int8"] = "auto"  # `int8` is for a CPU.


class Transformer(Neural):
    decoder = "neural.ctranslate"
    first_batches = (1, 30)  # It loads in a moment, so its first lines can come at once.

    kind: Literal["transformer"]
    model: TransformerModel = TransformerModel()
    training: Training = Training()
    decoding: TransformerDecoding = TransformerDecoding()


class MultitaskTraining(Training):
    denoising_weight: Weight = 0.5  # The paper's λ.


class MultitaskDecoding(NeuralDecoding):
    unknowns: Literal["attention", "fast_align"] = "attention"
    denoising_weight: Weight | None = None  # The training's, by default.
    normalise_length: bool = True


class Multitask(Neural):
    decoder = "neural.multitask.decoder"

    kind: Literal["multitask"]
    direction: Literal["forward"] = "forward"
    column: Literal["noisy"] | None = None
    model: TransformerModel = TransformerModel()
    training: MultitaskTraining = MultitaskTraining()
    decoding: MultitaskDecoding = MultitaskDecoding()

    @property
    def sides(self) -> Sides:
        return Sides(tag=self.tag, denoised=True)


class PretrainedModel(Settings):
    name: str | None = None  # On the Hugging Face Hub.
    revision: str = "main"
    folder: UserPath | None = None  # A saved Hugging Face model.
    archive: Name | None = None  # The source that holds a fairseq model.
    trusted: bool = False

    @model_validator(mode="after")
    def _one_place(self) -> Self:
        if sum(map(bool, (self.name, self.folder, self.archive))) != 1:
            raise ValueError("give exactly one of `name`, `folder` and `archive`")
        if self.archive and not self.trusted:
            raise ValueError(
                "opening a fairseq checkpoint can run code; add `trusted: true` if you trust it"
            )
        return self


class PretrainedDecoding(Decoding):
    unknowns: Literal["drop"] = "drop"
    prefix: str = ""  # Such as T5's instruction.
    # Both are learnt from the training text, which we do not have.
    copy_rare: Literal[0] = 0
    repair: Literal[False] = False


class Pretrained(_System):
    kind: Literal["pretrained"]
    model: PretrainedModel
    decoding: PretrainedDecoding = PretrainedDecoding()

    @property
    def engine_name(self) -> str:
        return "fairseq, pretrained" if self.model.archive else self.model.name or "Hugging Face"

    @property
    def decoder(self) -> str:
        return f"neural.pretrained.{'archive' if self.model.archive else 'huggingface'}"

    def in_folder(self, folder: Path) -> Self:
        return self.model_copy(update={"model": self.model.model_copy(update={"folder": folder})})


class Translations(Settings):
    """Another system's output, with no model."""

    direction: ClassVar[Direction] = "forward"
    engine_name: ClassVar[str] = "given as files"

    kind: Literal["translations"]
    files: dict[str, Reading] = Field(min_length=1)  # By the text that they translate.

    def sources(self) -> list[str]:
        return sorted({name for reading in self.files.values() for name in reading.sources()})


AnyNeural = Annotated[Seq2Seq | Transformer | Multitask, Field(discriminator="kind")]
System = Annotated[
    PhraseBased | Seq2Seq | Transformer | Multitask | Pretrained, Field(discriminator="kind")
]
DeclaredSystem = Annotated[
    PhraseBased | Seq2Seq | Transformer | Multitask | Pretrained | Translations,
    Field(discriminator="kind"),
]
