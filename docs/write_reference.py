"""The JSON Schema and the reference, from an experiment's models and the commands: `make docs`.

A key's meaning is the docstring below it. pydantic could read those too, but at every start-up.
"""

import argparse
import ast
import html
import inspect
import json
import re
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

from pydantic.json_schema import GenerateJsonSchema

from noisymt.cli import argument_parser
from noisymt.core.lines import write_lines
from noisymt.core.paths import RESOURCES, ROOT
from noisymt.core.settings import Settings
from noisymt.experiment.schema import Experiment

SCHEMA = RESOURCES / "experiment.schema.json"
PAGE = ROOT / "docs/reference.md"

_LIMITS = {"minimum": "≥", "exclusiveMinimum": ">", "maximum": "≤", "exclusiveMaximum": "<"}
_TYPES = {"string": "text", "boolean": "`true` or `false`", "integer": "whole number"}


class _WithMeanings(GenerateJsonSchema):
    def model_schema(self, schema: Any) -> dict[str, Any]:
        found, meanings = super().model_schema(schema), dict(_meanings(schema["cls"]))
        for key, described in found["properties"].items():
            described["description"] = meanings.get(key, "")
        return found

    def tagged_union_schema(self, schema: Any) -> dict[str, Any]:
        """A fine-tuned system may leave its `kind` to its parent, and so suit several."""
        return {"anyOf": super().tagged_union_schema(schema)["oneOf"]}

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False

    def sort(self, value: Any, parent_key: str | None = None) -> Any:
        return value


def _meanings(model: type[Settings]) -> Iterator[tuple[str, str]]:
    """Its own come last, and so take the place of those that it inherits."""
    for owner in reversed(model.__mro__[: model.__mro__.index(Settings)]):
        declared: Any = ast.parse(inspect.getsource(owner)).body[0]
        for key, below in pairwise(declared.body):
            if isinstance(key, ast.AnnAssign) and isinstance(below, ast.Expr):
                yield ast.unparse(key.target), " ".join(ast.literal_eval(below.value).split())


def _described() -> dict[str, Any]:
    whole = Experiment.model_json_schema(schema_generator=_WithMeanings)
    return whole | {"$defs": dict(sorted(whole["$defs"].items()))}


def json_schema() -> str:
    """It requires no key, because a base, a parent, a size or a comparison may supply it.

    Any key may be `null`, which drops what is inherited.
    """

    def or_null(field: Any) -> Any:
        if field is True or {"type": "null"} in field.get("anyOf", []):
            return field
        notes = {key: field[key] for key in ("description", "default") if key in field}
        rest = {key: value for key, value in field.items() if key not in notes}
        return {"anyOf": [rest, {"type": "null"}], **notes}

    def loosened(part: Any) -> Any:
        if isinstance(part, dict):
            loose = {key: loosened(value) for key, value in part.items() if key != "required"}
            for keys in loose.keys() & {"properties", "patternProperties"}:
                loose[keys] = {key: or_null(field) for key, field in loose[keys].items()}
            if isinstance(loose.get("additionalProperties"), dict):
                loose["additionalProperties"] = or_null(loose["additionalProperties"])
            is_text = loose.get("type") == "string"  # A number will do for that.
            return loose | {"type": ["string", "number"]} if is_text else loose
        return [*map(loosened, part)] if isinstance(part, list) else part

    schema = {"$schema": _WithMeanings.schema_dialect, **loosened(_described())}
    return json.dumps(schema, indent=1, ensure_ascii=False)


def page() -> str:
    whole = _described()
    models = whole.pop("$defs") | {"Experiment": whole}
    lines = [
        "# Reference",
        "",
        "This page has every key of [an experiment file](experiments.md), and then "
        "[every command's options](#commands). `make docs` writes it from the code.",
    ]
    for name in _in_order_of_use("Experiment", models, set()):
        model = models[name]
        lines += [
            "",
            f"## {name}",
            "",
            *([model["description"], ""] if "description" in model else []),
        ]
        lines += ["| Key | Value | Default | Meaning |", "|---|---|---|---|"]
        for key, field in model["properties"].items():
            default = "" if field.get("default") in (None, [], "") else field["default"]
            shown = "" if default == "" or isinstance(default, dict) else f"`{json.dumps(default)}`"
            needed = key in model.get("required", []) and "default" not in field["description"]
            shown = "**needed**" if needed else shown.replace('"', "")
            lines.append(f"| `{key}` | {_value(field)} | {shown} | {field['description']} |")
    return "\n".join([*lines, "", "## Commands", *_commands()])


def _commands() -> Iterator[str]:
    """argparse has no public way to list a parser's arguments."""
    commands: Any = argument_parser()._actions[-1]
    for listed in commands._choices_actions:
        yield from ["", f"### noisymt {listed.dest}", "", listed.help]
        if arguments := commands.choices[listed.dest]._actions[1:]:  # The first is --help.
            yield from ["", "| Argument | Meaning |", "|---|---|"]
        for argument in arguments:
            meaning = html.escape((argument.help or "") % vars(argument), quote=False)
            yield f"| `{_usage(argument)}` | {meaning} |"


def _usage(argument: argparse.Action) -> str:
    names = argument.metavar or argument.dest.upper()
    values = [names] if isinstance(names, str) else [*names]
    if argument.choices and not argument.metavar:
        values = ["{" + ",".join(argument.choices) + "}"]
    more = ["…"] if argument.nargs in ("+", "*") else []
    return " ".join([*argument.option_strings, *(values if argument.nargs != 0 else []), *more])


def _in_order_of_use(name: str, models: dict[str, Any], done: set[str]) -> Iterator[str]:
    if name not in done:
        done.add(name)
        yield name
        for used in re.findall(r"#/\$defs/(\w+)", json.dumps(models[name])):
            yield from _in_order_of_use(used, models, done)


def _value(field: Any) -> str:
    if field is True:
        return "anything"
    if name := field.get("$ref", "").rpartition("/")[2]:
        return f"[{name}](#{name.lower()})"
    if "anyOf" in field:
        return " or ".join(_value(one) for one in field["anyOf"] if one.get("type") != "null")
    if "enum" in field or "const" in field:
        choices = field.get("enum") or [field["const"]]
        return ", ".join(f"`{json.dumps(choice)}`".replace('"', "") for choice in choices)
    if field["type"] == "array":
        return f"list of {_value(field['items'])}"
    if field["type"] == "object":
        [item] = [*field.get("patternProperties", {}).values()] or [field["additionalProperties"]]
        return f"names, each with {_value(item)}"
    limits = [f"{sign} {field[limit]:,}" for limit, sign in _LIMITS.items() if limit in field]
    return ", ".join([_TYPES.get(field["type"], field["type"]), *limits])


if __name__ == "__main__":
    write_lines(SCHEMA, [json_schema()])
    write_lines(PAGE, [page()])
