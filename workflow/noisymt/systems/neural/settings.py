"""The settings of every kind that fairseq trains. Defaults are the full-scale ones."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

from pydantic import Field, PositiveFloat, PositiveInt

from noisymt.core.errors import InputError, suggest
from noisymt.core.layout import MODEL, TAGS, Layout
from noisymt.core.lines import read_json, read_lines
from noisymt.core.settings import Name, Names, Settings, Share, SystemName, merged
from noisymt.corpora.settings import as_learnt
from noisymt.parts import KINDS
from noisymt.robust.settings import Augment
from noisymt.subwords.pieces import tag_piece
from noisymt.subwords.settings import Sides
from noisymt.systems.base import Learning
from noisymt.systems.gpus import wants_a_gpu
from noisymt.systems.pieces.settings import Decoding, PieceSystem

if TYPE_CHECKING:
    from noisymt.experiment.study import Study

Schedule = Literal["inverse-sqrt", "linear", "plateau", "constant"]
Size = Literal["toy", "quick", "laptop", "workstation", "base"]
Options = dict[str, object]  # fairseq's, by their names on its command line.

# A parent's weights have no meaning under other values of these keys.
FIXED_BY_PARENT = ("kind", "vocabulary", "model", "direction")


class Training(Settings):
    updates: PositiveInt = 100_000
    """The most updates to make."""
    epochs: PositiveInt | None = None
    """The most passes over the data, in place of `updates`. There is then a checkpoint at least
    once an epoch.
    """
    batch_tokens: int = Field(default=4000, ge=200)
    """Pieces in a batch, with padding."""
    joined: Share = 0
    """The chance that a pair is joined to another, up to 70 pieces. Each epoch draws again."""
    optimiser: Literal["adam", "muon"] = "adam"
    """`muon` updates the layers' matrices by Muon, and the other weights by Adam."""
    rate: PositiveFloat = 0.0005
    """The optimiser's peak rate."""
    schedule: Schedule = "inverse-sqrt"
    """`linear` falls to 0. `constant` and `plateau` have no warm-up, and `plateau` halves the rate
    after an epoch with no gain.
    """
    warmup: PositiveInt = 4000
    """Updates over which the rate rises."""
    label_smoothing: Share = 0.1
    """The share of each target that is spread over all pieces."""
    rivals: PositiveInt | None = None
    """Sampled softmax: an update scores the pieces of its batch's targets, and this many others,
    which stand for the rest. By default it scores every piece, as it always does on a GPU.
    """
    validate_every: PositiveInt = 1000
    """Updates between checkpoints. The one with the lowest development loss is kept."""
    patience: PositiveInt = 5
    """Stops after this many checkpoints with no gain."""

    def objective(self) -> Options:
        """The options that replace the ordinary task and loss."""
        return {}


class NeuralDecoding(Decoding):
    length_penalty: float = Field(default=1, ge=0, le=5)
    """An output's log-probability is divided by its length to this power. More is longer."""
    precision: Literal["auto", "float32"] = "auto"
    """`auto` is float16 on a GPU."""
    unknowns: Literal["attention", "fast_align"] = "attention"
    """What links an unknown token to the source."""


class Neural(PieceSystem):
    extra, uses_gpu, has_attention = "neural", True, True
    preset: ClassVar[str]  # Its key under each size in resources/presets.yaml.

    size: Size | None = Field(default=None, exclude=True)
    """A preset for `model` and `training`. Your own keys are laid over it."""
    parent: Annotated[SystemName | None, Names("system")] = None
    """The system to fine-tune."""
    tag: Name | None = None
    """With a tag, the system trains on each row's tag. It uses this one for rows that have none,
    and for all that it translates. Without one, tags are ignored.
    """
    augment: Augment | None = None
    """Changes to the training text."""

    if TYPE_CHECKING:  # Each kind declares these with its own types.
        model: Any
        decoding: Any
        training: Training

    @abstractmethod
    def architecture(self) -> Options:
        """The options of its model that differ between kinds."""

    @abstractmethod
    def bare_model(self, dictionary: Any) -> Any:
        """Modules that take its weights, for translating without fairseq."""

    def export(self, model: Any, folder: Path) -> None:
        """Writes the trained model in any further format that it is decoded from."""

    def has_unit_embeddings(self) -> bool:
        return False

    @classmethod
    def with_presets(cls, declared: dict[str, Any], sizes: dict[str, Any]) -> dict[str, Any]:
        preset = sizes.get(str(declared.get("size")), {}).get(cls.preset, {})
        return dict(merged(preset, declared))

    @property
    def sides(self) -> Sides:
        return Sides(direction=self.direction, column=self.column, tag=self.tag)

    def start_pieces(self) -> list[str]:
        """What the model reads before each source."""
        return [tag_piece(self.tag)] if self.tag else []

    def adjusted(self, folder: Path, tag: str | None, beam: int | None) -> Self:
        if tag and tag not in (tags := read_tags(folder / MODEL)):
            raise InputError(f"{folder} has no tag '{tag}'; {suggest(tag, tags)}")
        return super().adjusted(folder, None, beam).model_copy(update={"tag": tag or self.tag})

    def lacks_a_gpu(self, by_default: bool) -> bool:
        has_defaults = self.model_fields_set.isdisjoint({"model", "training"})
        is_large = self.size in ("workstation", "base") or (by_default and has_defaults)
        return is_large and not wants_a_gpu("auto")

    def training_seconds(self) -> int:
        """The corpus is not built yet, so an epoch is a guess. The pace fits `laptop`'s times."""
        training, epoch = self.training, 30_000 if self.parent else 3_000_000
        pieces = (training.epochs or 0) * epoch or training.updates * training.batch_tokens
        return 10 + int(pieces * self.model.layer_weights() / 1.5e10)

    def engine_name(self) -> str:
        return "fairseq"

    def rule_files(self) -> list[str]:
        return [*super().rule_files(), "neural/install", "neural/rules"]

    def validation_errors(self, key: str, study: "Study") -> Iterator[str]:
        yield from super().validation_errors(key, study)
        if self.is_reverse() and self.augment and as_learnt(self.augment.noise):
            yield f"{key}.augment.noise: it is the source language's, so not for `reverse`."
        if self.parent:
            yield from self._fine_tuning_errors(key, study.systems[self.parent])
        if self.tag:
            known = self.known_tags(study)
            for tag in sorted({self.tag, *study.tags(self.dev)} - {*known}):
                yield f"{key}: it trains on no corpus tagged '{tag}'; {suggest(tag, known)}"
        if self.tag and not self.is_reverse():
            for test in study.tests:
                if study.tags(test) - {self.tag}:
                    yield f"{key}.tag: it would replace the other tag that the test '{test}' has."

    def _fine_tuning_errors(self, key: str, parent: Settings) -> Iterator[str]:
        for setting in FIXED_BY_PARENT:
            if getattr(self, setting) != getattr(parent, setting):
                yield f"{key}.{setting}: it must be that of the parent, so leave it out."
        given = self.training.model_fields_set
        if "rate" not in given or not (self.training.epochs or "updates" in given):
            yield f"{key}.training: fine-tuning needs `rate`, and `epochs` or `updates`."
        if ("warmup" in given) != (self.training.schedule in ("linear", "inverse-sqrt")):
            yield (
                f"{key}.training: in fine-tuning, give `warmup` with a `linear` or "
                "`inverse-sqrt` schedule, and only then."
            )

    def known_tags(self, study: "Study") -> list[str]:
        inherited = study.systems[self.parent].known_tags(study) if self.parent else []
        return sorted({*inherited, *(study.tags(self.train) if self.tag else [])})

    def learning(self) -> Learning:
        return Learning(self.dev, self.vocabulary, self.training.patience)

    def effort(self, name: str, layout: Layout) -> tuple[str, float] | None:
        if not (file := layout.effort(name)).exists():
            return None
        spent = read_json(file)
        return spent["hardware"], spent["seconds"]


AnyNeural = Annotated[Neural, KINDS]


def read_tags(model: Path) -> list[str]:
    return list(read_lines(model / TAGS)) if (model / TAGS).exists() else []
