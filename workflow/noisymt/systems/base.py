"""What a kind of system is, and all that the rest of noisymt may ask of one."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, NamedTuple, Self

from pydantic import Field, field_validator

from noisymt.core.errors import InputError
from noisymt.core.layout import Layout
from noisymt.core.lines import as_lines, fitted
from noisymt.core.progress import progress
from noisymt.core.settings import Names, Settings, SystemName
from noisymt.subwords.settings import Direction
from noisymt.systems.moses.install import Moses

if TYPE_CHECKING:
    from noisymt.corpora.settings import Reading
    from noisymt.experiment.study import Study

NORMALISING = "normalising system"  # The sort of thing that a key names, as a message calls it.


class Access(Settings):
    """What a system may reach outside its folder. By default, no program and no address."""

    calls: list[str] = []  # noqa: RUF012
    answers: Path | None = None  # Where finished lines are kept, if not in the user's cache.
    workplace: Path = Path()  # Where a program runs.
    normaliser: "Access | None" = None  # Its normaliser's, if that is not the same.


class Runtime(NamedTuple):
    """What this machine runs a system with."""

    device: str = "auto"
    moses: Moses | None = None
    access: Access = Access()


class Translator(ABC):
    def translate(self, lines: Iterable[str], total: int | None = None) -> Iterator[str]:
        """Yields one line for each. `lines` may be an open file."""
        outputs = self.outputs(as_lines(lines, "the source"))
        return iter(progress(map(fitted, outputs), "translating", total))

    def denoise_and_translate(self, lines: Iterable[str]) -> Iterator[tuple[str, str]] | None:
        """Each line's denoised source and its translation, if the system denoises."""
        return None

    @abstractmethod
    def outputs(self, lines: Iterator[str]) -> Iterator[str]:
        """Yields one line for each. The lines come without their ends."""


class Learning(NamedTuple):
    """How to read the curve of development loss in a system's model."""

    dev: str
    scale: str  # Losses on one `dev` can be compared only if they have the same scale.
    patience: int


class Seed(Settings):
    number: int
    index: int  # Its place among the experiment's seeds, from 0.


class System(Settings):
    extra: ClassVar[str] = ""  # The optional dependencies that it needs.
    uses_gpu: ClassVar[bool] = False
    filters_its_data: ClassVar[bool] = False  # Into a `train` folder of its work, with a record.
    has_attention: ClassVar[bool] = False
    records_usage: ClassVar[bool] = False  # Beside each translation: its time and its tokens.
    may_change_unseen: ClassVar[bool] = False  # Whether it can, with the same settings and files.
    shares_a_limit: ClassVar[bool] = False  # Whether even the shards of a column must take turns.
    runs_locally: ClassVar[bool] = False  # On a cluster: whether it translates on the login node.
    replaced_rules: ClassVar[tuple[str, ...]] = ()  # General rules that its own stand in for.
    side_texts: ClassVar[tuple[str, ...]] = ()  # Endings of the texts beside its translation.
    path_key: ClassVar[tuple[str, ...]] = ()  # The nested key whose file its paths start from.

    extends: SystemName | None = Field(default=None, exclude=True)
    """A system whose settings this one starts from. Nested keys are merged."""

    @field_validator("extends")
    @classmethod
    def _was_derived(cls, base: str | None) -> None:
        """Loading an experiment puts the other system's settings in the place of this key."""
        if base is not None:
            raise ValueError("only a system in an experiment file can extend another")

    @classmethod
    def with_presets(cls, declared: dict[str, Any], sizes: dict[str, Any]) -> dict[str, Any]:
        """Writes out the presets that its keys name, before they are validated."""
        return declared

    def engine_name(self) -> str:
        """What tables say that it runs on."""
        return "–"

    def rule_files(self) -> list[str]:
        """The files of its own rules, under systems/ and without `.smk`."""
        return []

    def contents(self) -> list[str]:
        """The folders that its rules put beside its manifest."""
        return []

    def validation_errors(self, key: str, study: "Study") -> Iterator[str]:
        """Yields messages that begin with the key at fault. Its names have been checked already."""
        yield from ()

    def with_paths_from(self, folder: Path | None) -> Self:
        """Makes its paths relative to `folder`. None leaves bare names, which show no machine."""
        return self

    def learns_from(self) -> list[str]:
        """The corpora in which a test's lines would flatter it."""
        return self.named("corpus")

    def data_is_known(self) -> bool:
        """Whether it has seen only those."""
        return False

    def own_files(self) -> list[Path]:
        """The user's files that its rules read, apart from sources."""
        return []

    def calls(self) -> list[str]:
        """The programs and addresses that it uses to translate, as a message names them."""
        return []

    def downloads(self) -> list[str]:
        """What its rules fetch, apart from sources."""
        return []

    def revision(self, folder: Path) -> str:
        """Which state of an outside model or program its folder stands for."""
        return ""

    def translates(self, text: str) -> bool:
        return True

    def given_output(self, text: str) -> "Reading | None":
        """Where the user keeps its translation of that text, if noisymt does not make it."""
        return None

    def imported_metrics(self, text: str) -> list[str]:
        """The metrics by which the user has scored its translation of that text."""
        return []

    def is_reverse(self) -> bool:
        return False

    @property
    def normalises(self) -> bool:
        """Whether it writes the source language, corrected. No test then scores it as a system."""
        return False

    def lacks_a_gpu(self, by_default: bool) -> bool:
        """Whether its size needs one that this machine lacks. `by_default` counts no size too."""
        return False

    def most_threads(self) -> int:
        return 1

    def training_seconds(self) -> int:
        """Roughly how long it trains on one core. The longest training starts first."""
        return 60

    def recipe(self) -> str:
        """The settings that shape its model, if it is trained here. Equal recipes share one."""
        return ""

    def has_seeds(self) -> bool:
        """Whether its output depends on a seed, so that an experiment has a copy for each."""
        return bool(self.recipe())

    def with_seed(self, seed: Seed) -> Self:
        """Its settings for one seed. A training is told its seed by its rule instead."""
        return self

    def known_tags(self, study: "Study") -> list[str]:
        return []

    def unknowns_way(self) -> str:
        """How it replaces the unknown tokens in its output, if it can write any."""
        return ""

    def learning(self) -> Learning | None:
        return None

    def effort(self, name: str, layout: Layout) -> tuple[str, float] | None:
        """The hardware and the seconds that its training took, if they were recorded."""
        return None


class Runnable(System):
    """A system that noisymt can run. It has a folder, which holds all that it needs."""

    direction: Direction = "forward"
    """`reverse` translates the target into the source, to fill a column. It is not scored."""
    normaliser: Annotated[SystemName | None, Names(NORMALISING)] = None
    """A normaliser that corrects each line before this system reads it. It retrains nothing."""

    @abstractmethod
    def open(self, folder: Path, runtime: Runtime) -> Translator: ...

    def adjusted(self, folder: Path, tag: str | None, beam: int | None) -> Self:
        """The same system with another tag or beam, for one use."""
        if tag or beam:
            raise InputError(f"{folder} has no {'tag' if tag else 'beam'} to set.")
        return self

    def is_reverse(self) -> bool:
        return self.direction == "reverse"


class CopySource(System):
    """The untranslated source, which every report has as a yardstick."""

    def data_is_known(self) -> bool:
        return True
