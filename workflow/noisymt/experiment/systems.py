"""The kinds of system and their settings. Defaults are the full-scale ones."""

from collections.abc import Collection
from pathlib import Path
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import (
    Field,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    field_validator,
    model_validator,
)

from noisymt.experiment.base import Name, Settings, Share, UserPath, merged
from noisymt.experiment.data import Column, Reading, source_column

Weight = Annotated[float, Field(ge=0, le=1)]
Direction = Literal["forward", "reverse"]
Schedule = Literal["inverse-sqrt", "linear", "plateau", "constant"]
Engine = Literal["thot", "moses"]
Size = Literal["toy", "quick", "laptop", "base"]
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
    """The search's width."""
    cut_at: int | None = Field(default=None, ge=5)
    """A line of more pieces is translated in parts, as one over `max_pieces` always is."""
    spans: bool = False
    """Protects links, handles, hashtags, emoji, emoticons and forum markup."""
    copy_rare: NonNegativeInt = 0
    """Protects words that the training source has fewer times than this, and numbers and foreign
    words. 0 is off.
    """
    repair: bool = False
    """Repairs the source's spelling."""
    case: bool = False
    """Reads each sentence with edited capitals and one stop, and gives the output the source's."""
    guards: bool = False
    """Translates a sentence again, in halves, if its output is too short or runs away."""

    @property
    def is_shielded(self) -> bool:
        return any((self.spans, self.copy_rare, self.repair, self.case, self.guards))


class _System(Settings):
    """Each kind has an `engine_name` for tables, and a `decoder`: the module, under
    noisymt.systems, whose `Decoder` translates.
    """

    first_batches: ClassVar[tuple[int, ...]] = ()  # Their lines, before `lines_at_once` holds.

    direction: Direction = "forward"
    """`reverse` translates the target into the source, to fill a column. It is not scored."""
    max_pieces: int = Field(default=70, ge=10, le=190)  # Thot returns nothing above 200 tokens.
    """A longer line is cut in parts. Training keeps rows of 1 to this many in every column."""
    decoding: Decoding
    """A change here retrains nothing."""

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
    """A corpus."""
    dev: Name
    """The corpus to tune or to stop early on."""
    vocabulary: Name
    """Its pieces."""
    column: Literal["clean", "noisy"] | None = None
    """The source column to train on. By default `noisy`, if there is one."""

    @property
    def sides(self) -> Sides:
        return Sides(direction=self.direction, column=self.column)

    def recipe(self) -> str:
        """The settings that shape its model."""
        return self.model_dump_json(exclude_defaults=True, exclude={"decoding", "shards"})


class PhraseModel(Settings):
    max_phrase_length: int = Field(default=7, ge=1, le=10)
    """In pieces."""
    ngram_order: int = Field(default=5, ge=2, le=6)
    """Of the language model."""
    distortion_limit: NonNegativeInt
    """By default 0 for Thot, and 6 for Moses."""


class Tuning(Settings):
    rounds: NonNegativeInt
    """By default 4 for Thot, and 6 for Moses. 0 is no tuning."""
    lines: PositiveInt = 500
    """The most lines of `dev` to tune on."""


class PhraseDecoding(Decoding):
    beam: PositiveInt
    """Thot's stack size, by default 5; or Moses's pop limit, by default 400."""
    unknowns: Literal["copy"] = "copy"
    """A piece with no phrase is copied."""


_ENGINE_DEFAULTS = {
    "thot": {"model": {"distortion_limit": 0}, "tuning": {"rounds": 4}, "decoding": {"beam": 5}},
    "moses": {"model": {"distortion_limit": 6}, "tuning": {"rounds": 6}, "decoding": {"beam": 400}},
}


class PhraseBased(Trained):
    aligner_pairs = 1_000_000

    kind: Literal["phrase-based"]
    """A phrase table and an n-gram model."""
    engine: Engine = "thot"
    """Thot is installed with noisymt. You supply Moses."""
    model: PhraseModel
    """Its defaults follow the engine."""
    tuning: Tuning
    """Its defaults follow the engine."""
    decoding: PhraseDecoding
    """Its defaults follow the engine. A change here retrains nothing."""
    shards: int = Field(default=2, ge=1, le=1000)
    """Jobs that align the corpus for Moses."""

    @model_validator(mode="before")
    @classmethod
    def _with_engine_defaults(cls, given: Any) -> Any:
        return merged(
            _ENGINE_DEFAULTS["moses" if given.get("engine") == "moses" else "thot"], given
        )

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
    """The most to make."""
    epochs: PositiveInt | None = None
    """The most passes over the data, in place of `updates`. There is then a checkpoint at least
    once an epoch.
    """
    batch_tokens: int = Field(default=4000, ge=200)
    """Pieces in a batch, with padding."""
    rate: PositiveFloat = 0.0005
    """Adam's peak rate."""
    schedule: Schedule = "inverse-sqrt"
    """`linear` falls to 0. `constant` and `plateau` have no warm-up, and `plateau` halves the rate
    after an epoch with no gain.
    """
    warmup: PositiveInt = 4000
    """Updates over which the rate rises."""
    label_smoothing: Share = 0.1
    """The share of each target that is spread over all pieces."""
    validate_every: PositiveInt = 1000
    """Updates between checkpoints. The one with the lowest development loss is kept."""
    patience: PositiveInt = 5
    """Stops after this many checkpoints with no gain."""


class Augment(Settings):
    placeholders: Share = 0
    """The chance that a pair gets a placeholder, and then another, up to three."""
    noise: Share = 0
    """The share of source words that get noise."""
    subwords: Share = 0
    """The chance that a source piece is split in two."""
    copies: int = Field(default=1, ge=1, le=20)
    """Of each pair, each with draws of its own. An epoch is of all the copies."""


class Neural(Trained):
    engine_name: ClassVar[str] = "fairseq"
    decoder: ClassVar[str] = "neural.decoder"

    size: Size | None = Field(default=None, exclude=True)
    """A preset for `model` and `training`. Your own keys are laid over it."""
    parent: Name | None = None
    """The system to fine-tune."""
    tag: Name | None = None
    """It then trains on each row's tag, and uses this one for rows with none and for all that it
    translates. Without it, tags are ignored.
    """
    augment: Augment | None = None
    """Changes to the training text."""

    @property
    def sides(self) -> Sides:
        return Sides(direction=self.direction, column=self.column, tag=self.tag)


class LstmModel(Settings):
    layers: PositiveInt = 2
    """Of the encoder, and of the decoder."""
    embedding: PositiveInt = 512
    """Its width."""
    hidden: int = Field(default=1024, gt=0, multiple_of=2)
    """Units in a layer. An even number."""
    dropout: Share = 0.3
    """The share that is dropped in training."""
    unit_embeddings: bool = False
    """Starts them at unit variance, without which a toy-sized LSTM never learns to attend."""


class LstmTraining(Training):
    rate: PositiveFloat = 0.001
    schedule: Schedule = "plateau"


class NeuralDecoding(Decoding):
    precision: Literal["auto", "float32"] = "auto"
    """`auto` is float16 on a GPU."""


class LstmDecoding(NeuralDecoding):
    unknowns: Literal["attention", "fast_align"] = "fast_align"
    """What links an unknown token to the source."""


class Seq2Seq(Neural):
    kind: Literal["seq2seq"]
    """An attentional LSTM."""
    model: LstmModel = LstmModel()
    """The defaults are the paper's, which need a GPU."""
    training: LstmTraining = LstmTraining()
    """By fairseq."""
    decoding: LstmDecoding = LstmDecoding()


class TransformerModel(Settings):
    layers: PositiveInt = 6
    """Of the encoder, and of the decoder."""
    embedding: PositiveInt = 512
    """Its width: a multiple of `heads`."""
    feedforward: PositiveInt = 2048
    """That layer's width."""
    heads: PositiveInt = 8
    """Of attention."""
    dropout: Share = 0.1
    """The share that is dropped in training."""
    pre_norm: bool = False
    """Normalises before each block, and not after it."""

    @model_validator(mode="after")
    def _heads_divide_embedding(self) -> Self:
        if self.embedding % self.heads:
            raise ValueError("`embedding` must be a multiple of `heads`")
        return self


class TransformerDecoding(Decoding):
    unknowns: Literal["attention", "fast_align"] = "attention"
    """What links an unknown token to the source."""
    precision: Literal["auto", "float32", "int8"] = "auto"
    """`auto` is float16 on a GPU. `int8` is for a CPU."""


class Transformer(Neural):
    decoder = "neural.ctranslate"
    first_batches = (1, 30)  # It loads in a moment, so its first lines can come at once.

    kind: Literal["transformer"]
    """A Transformer."""
    model: TransformerModel = TransformerModel()
    """The defaults are Transformer base, which needs a GPU."""
    training: Training = Training()
    """By fairseq."""
    decoding: TransformerDecoding = TransformerDecoding()


class MultitaskTraining(Training):
    denoising_weight: Weight = 0.5
    """The paper's λ: the share of the loss that is the denoiser's."""


class MultitaskDecoding(NeuralDecoding):
    unknowns: Literal["attention", "fast_align"] = "attention"
    """What links an unknown token to the source."""
    denoising_weight: Weight | None = None
    """λ in the search. By default, the training's."""
    normalise_length: bool = True
    """Divides each phase's score by its length."""


class Multitask(Neural):
    decoder = "neural.multitask.decoder"

    kind: Literal["multitask"]
    """A Transformer that denoises its source as it translates. It trains on all three columns."""
    direction: Literal["forward"] = "forward"
    """It has no other."""
    column: Literal["noisy"] | None = None
    """It has no other."""
    model: TransformerModel = TransformerModel()
    """The defaults are Transformer base, which needs a GPU."""
    training: MultitaskTraining = MultitaskTraining()
    """By fairseq."""
    decoding: MultitaskDecoding = MultitaskDecoding()

    @property
    def sides(self) -> Sides:
        return Sides(tag=self.tag, denoised=True)


class PretrainedModel(Settings):
    name: str | None = None
    """A sequence-to-sequence model on the Hugging Face Hub."""
    revision: str = "main"
    """Give a commit to pin it."""
    folder: UserPath | None = None
    """Or one saved by `transformers`, relative to the experiment file."""
    archive: Name | None = None
    """Or the source that holds a fairseq model."""
    trusted: bool = False
    """Needed for an archive, as opening its checkpoint can run code."""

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
    """They are dropped and counted."""
    prefix: str = ""
    """Put before each line, such as T5's instruction."""
    copy_rare: Literal[0] = 0
    """It needs the training text, which we do not have."""
    repair: Literal[False] = False
    """So does this."""

    @field_validator("copy_rare", "repair", mode="before")
    @classmethod
    def _needs_no_lexicon(cls, given: Any) -> Any:
        if given:
            raise ValueError("it draws on the training text, which a pretrained system lacks")
        return given


class Pretrained(_System):
    kind: Literal["pretrained"]
    """A model that others trained. `max_pieces` counts words here."""
    model: PretrainedModel
    """Where it is."""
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
    """Scored like any other system."""
    files: dict[str, Reading] = Field(min_length=1)
    """By the test, or the test's other text, that each translates."""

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
