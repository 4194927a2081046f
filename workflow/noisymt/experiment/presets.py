"""Model sizes and the standard comparison, written out in full before validation."""

from typing import Annotated, Any

from pydantic import Field

from noisymt.core.paths import RESOURCES
from noisymt.core.settings import Name, Names, Settings, mapping, merged
from noisymt.core.validation import read_yaml, validate
from noisymt.experiment.extending import with_derived_systems
from noisymt.parts import KINDS
from noisymt.systems.neural.settings import Size

PRESETS = RESOURCES / "presets.yaml"


class StandardComparison(Settings):
    train: Annotated[Name, Names("corpus")]
    """The corpus of pairs. Tests are removed from it, and a tenth, up to 300 rows, is held out."""
    size: Size = "quick"
    """The size of the neural systems and of the vocabulary."""


class _Declared(Settings, extra="ignore"):
    comparison: StandardComparison
    tests: dict[Name, Any] = Field(min_length=1)


def standard_names() -> dict[str, list[str]]:
    """The comparison's entries that a file may drop, by section."""
    comparison = read_yaml(PRESETS)["comparison"]
    return {section: list(comparison[section]) for section in ("systems", "tables")}


def with_comparison(experiment: Any, file: str) -> Any:
    """What the file itself declares is laid over it, key by key. `null` drops a system or table."""
    if mapping(experiment).get("comparison") is None:
        return experiment
    declared, presets = validate(_Declared, experiment, file), read_yaml(PRESETS)
    size = declared.comparison.size
    values = {
        "$train": [declared.comparison.train],
        "$tests": list(declared.tests),
        "$size": size,
        "$pieces": presets["sizes"][size]["pieces"],
    }

    def filled(part: Any) -> Any:
        if isinstance(part, dict):
            return {key: filled(value) for key, value in part.items()}
        return values.get(part, part) if isinstance(part, str) else part

    # Derived first, so that a file can change or drop one standard system and leave the others.
    standard = filled(presets["comparison"])
    standard["systems"] = with_derived_systems(standard["systems"], str(PRESETS))
    whole = merged(standard, experiment)
    for section, names in standard_names().items():
        for name in names:
            if mapping(whole[section]).get(name, {}) is None:
                del whole[section][name]
    return whole


def with_sizes(systems: dict[str, Any]) -> dict[str, Any]:
    if not (sized := {name: s for name, s in systems.items() if "size" in mapping(s)}):
        return systems
    sizes = read_yaml(PRESETS)["sizes"]
    for name, system in sized.items():
        if kind := KINDS.named_by(system):
            sized[name] = kind.with_presets(system, sizes)
    return systems | sized
