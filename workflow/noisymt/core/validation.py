"""Reading a file of settings, with one plain message for its first mistake."""

import io
import typing
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeVar

from pydantic import BaseModel, ValidationError
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from noisymt.core import safe_yaml
from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import read_lines
from noisymt.core.settings import NAME_PATTERN
from noisymt.parts import Parts

Model = TypeVar("Model", bound=BaseModel)


def read_yaml(path: Path) -> Any:
    text = io.StringIO()
    for line in read_lines(path):
        text.write(f"{line}\n")
        safe_yaml.require_short(text.tell(), str(path))
    return parse_yaml(text.getvalue().removesuffix("\n"), str(path))


def parse_yaml(text: str, name: str) -> Any:
    try:
        return safe_yaml.load(text, name)
    except MarkedYAMLError as error:
        place = f"{name}, line {error.problem_mark.line + 1}"
        if "'\\t'" in error.problem:
            raise InputError(f"{place}: YAML allows no tab here; use spaces.") from None
        hint = "" if "duplicate" in error.problem else "; check its indentation and brackets"
        raise InputError(f"{place}: {error.problem}{hint}.") from None
    except (YAMLError, ValueError) as error:
        raise InputError(f"{name}: {str(error).splitlines()[0]}.") from None
    except (TypeError, LookupError, AttributeError, AssertionError):
        raise InputError(f"{name}: a key, a `!!` tag or a `%` directive is not valid.") from None


def validate(
    model: type[Model], value: Any, name: str, written: dict[str, str] | None = None
) -> Model:
    """`written` gives the file's own key for an entry of a section that was added to it."""
    try:
        return model.model_validate(value)
    except ValidationError as error:
        # A misspelt key also makes the right one missing; the misspelling is the cause.
        fault = min(error.errors(), key=lambda fault: fault["type"] != "extra_forbidden")
    key, siblings = _locate(model, fault["loc"])
    context = fault.get("ctx", {})
    match fault["type"]:
        case "extra_forbidden" if ":" in key[-1]:
            cause = "put a space after the colon."
        case "extra_forbidden":
            cause = f"unknown key; {suggest(key[-1], siblings)}"
        case "union_tag_invalid":
            kinds = context["expected_tags"].replace("'", "").split(", ")
            cause = f"there is no kind '{context['tag']}'; {suggest(context['tag'], kinds)}"
        case "union_tag_not_found":
            cause = "`kind` is missing."
        case "string_pattern_mismatch" if key[-1] == "source" and "." in fault["input"]:
            cause = f"declare {fault['input']} under `sources`, and give its name there."
        case "string_pattern_mismatch" if NAME_PATTERN in context["pattern"]:
            dots = ", and dots between those" if context["pattern"].count(NAME_PATTERN) > 1 else ""
            cause = f"a name may hold only letters from A to Z, digits, - and _{dots}."
        case "string_pattern_mismatch":
            cause = f"'{fault['input']}' is not a valid {key[-1]}."
        case "missing":
            cause = "this key is missing."
        case "model_type" | "dict_type" | "model_attributes_type":
            cause = "expected keys with values here; write {} for none."
        case _:
            cause = fault["msg"].removeprefix("Value error, ") + "."
    if origin := (written or {}).get(".".join(key[:2])):
        key[:2] = [origin]
    raise InputError(": ".join(filter(None, [name, ".".join(key), cause])))


def _locate(model: type[BaseModel], location: tuple[int | str, ...]) -> tuple[list[str], list[str]]:
    """The key as the user wrote it, and the keys allowed beside it."""
    key: list[str] = []
    siblings: list[str] = []
    models = [model]
    for part in map(str, location):
        tagged = [m for m in models if len(models) > 1 and part in _kinds(m)]
        if tagged:  # pydantic lists a union's tag as though it were a key.
            models = tagged
        elif part != "[key]":
            key.append(part)
            siblings = [field for m in models for field in m.model_fields]
            if len(models) == 1 and part in siblings:
                models = list(_models_in(models[0].model_fields[part].rebuild_annotation()))
    return key, siblings


def _kinds(model: type[BaseModel]) -> tuple[str, ...]:
    return typing.get_args(model.model_fields["kind"].annotation)


def _models_in(annotation: Any) -> Iterator[type[BaseModel]]:
    match arguments := typing.get_args(annotation):
        case (_, Parts() as parts):
            yield from parts.by_kind().values()
        case () if isinstance(annotation, type) and issubclass(annotation, BaseModel):
            yield annotation
        case _:
            yield from (model for argument in arguments for model in _models_in(argument))
