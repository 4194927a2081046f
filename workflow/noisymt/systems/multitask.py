"""The denoising Transformer of Zhou et al. (2019), as a kind of system."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Any, Literal

from pydantic import Field

from noisymt.core import layout
from noisymt.subwords.settings import Sides
from noisymt.systems.base import Learning
from noisymt.systems.neural.settings import Neural, NeuralDecoding, Options, Training
from noisymt.systems.transformer import TranslatorModel

if TYPE_CHECKING:
    from noisymt.experiment.study import Study

# The names under which neural/multitask registers with fairseq.
ARCHITECTURE, TASK = "multitask_transformer", "multitask_translation"
OBJECTIVE = "multitask_cross_entropy"

Weight = Annotated[float, Field(ge=0, le=1)]


class MultitaskModel(TranslatorModel):
    copying: bool | None = None  # type: ignore[assignment]
    """Gives the denoiser a last attention, by which it copies a source piece."""

    def complete(self, model: Any) -> None:
        from noisymt.systems.neural.pointer import Pointer

        super().complete(model)
        if self.copying:
            model.pointer = Pointer(self.embedding)


class MultitaskTraining(Training):
    denoising_weight: Weight = 0.5
    """The paper's λ: the share of the loss that is the denoiser's."""

    def objective(self) -> Options:
        return {"task": TASK, "criterion": OBJECTIVE, "denoising-weight": self.denoising_weight}


class MultitaskDecoding(NeuralDecoding):
    denoising_weight: Weight | None = None
    """λ in the search. By default, the training's."""
    normalise_length: bool = True
    """Divides each phase's score by its length."""
    edit_cost: float | None = Field(default=None, gt=0, le=100)
    """Taken off the denoiser's log-probability for each piece that it adds, drops or replaces."""
    new_marks: bool | None = None
    """With `false`, the denoiser writes no stop or comma of a kind that its source lacks."""


class Multitask(Neural):
    preset = "transformer"
    side_texts = (*Neural.side_texts, layout.DENOISED, layout.SWAPPED)

    kind: Literal["multitask"]
    """A Transformer that denoises its source as it translates. It trains on all three columns."""
    direction: Literal["forward"] = "forward"
    """A multi-task system cannot be reversed."""
    column: Literal["noisy"] | None = None
    """A multi-task system always reads the noisy column."""
    model: MultitaskModel = MultitaskModel()
    """The model's shape. The defaults are Transformer base, which needs a GPU."""
    training: MultitaskTraining = MultitaskTraining()
    """How fairseq trains it."""
    decoding: MultitaskDecoding = MultitaskDecoding()

    @property
    def sides(self) -> Sides:
        return Sides(tag=self.tag, denoised=True)

    def architecture(self) -> Options:
        return {"arch": ARCHITECTURE, **self.model.options()}

    def bare_model(self, dictionary: Any) -> Any:
        from noisymt.systems.neural import bare

        return bare.Transformer(self.model, dictionary, denoiser=1, translator=2)

    def training_seconds(self) -> int:
        """It has a second decoder."""
        return 2 * super().training_seconds()

    def decoder(self) -> str:
        return "neural.two_phase.decoder:Decoder"

    def rule_files(self) -> list[str]:
        return [*super().rule_files(), "neural/multitask/rules"]

    def validation_errors(self, key: str, study: "Study") -> Iterator[str]:
        for column in sorted({"clean", "noisy"} - study.columns(self.train)):
            yield f"{key}.train: '{self.train}' has no `{column}` column; `fill` one."
        if "clean" not in study.columns(self.dev):
            yield f"{key}.dev: '{self.dev}' has no `clean` column; `fill` one."
        yield from super().validation_errors(key, study)

    def learning(self) -> Learning:
        """Its loss includes the denoiser's, so it has a scale of its own."""
        return super().learning()._replace(scale=f"{self.vocabulary}-multitask")
