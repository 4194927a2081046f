"""Records in stages.toml what a change to a costly stage's code does to its output."""

import argparse
import ast
import re
from functools import cache

from noisymt.core.lines import digest
from noisymt.core.paths import PACKAGE
from noisymt.core.stages import STAGES, TABLE


def checksum(name, package=PACKAGE):
    rules = [rule_text(rule, package) for rule in STAGES[name]["rules"]]
    files = {file for pattern in STAGES[name].get("also", []) for file in package.glob(pattern)}
    files |= modules(re.findall(r"\{log:q\} ([\w.]+):", " ".join(rules)), package)
    while new := {own for file in files for own in modules(read(file)[1], package)} - files:
        files |= new
    return digest([rules, sorted(read(file)[0] for file in files)])


def rule_text(name, package):
    """Without its comments, what it asks of a scheduler, and which names it takes."""
    text = "\n".join(file.read_text() for file in package.parent.rglob("*.smk"))
    [rule] = re.findall(rf"^ *(?:use rule \w+ as|rule) {name}\b.*\n((?:  .*\n|\n)+)", text, re.M)
    rule = re.sub(
        r'\A *""".*"""|^ *#.*|  # .*|^    (resources|wildcard_constraints):\n(        .*\n)+',
        "",
        rule,
        flags=re.M,
    )
    return " ".join(rule.split())


def modules(names, package):
    """The files that importing these names runs, apart from the package's own front."""
    paths = [name.split(".") for name in names]
    places = [package.joinpath(*path[: end + 1]) for path in paths for end in range(len(path))]
    files = [file for place in places for file in (place.with_suffix(".py"), place / "__init__.py")]
    return {file for file in files if file.is_file()}


@cache
def read(file):
    """A file's code without comments, docstrings or layout, and the names that it imports."""
    if file.suffix != ".py":
        return re.sub("#.*", "", file.read_text()).split(), []
    tree, names = ast.parse(file.read_text()), []
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and node.module.startswith("noisymt"):
            names += [f"{node.module}.{own.name}".removeprefix("noisymt.") for own in node.names]
        if isinstance(body := getattr(node, "body", None), list):
            node.body = [line for line in body if not is_docstring(line)]
    return structure(tree), names


def is_docstring(line):
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def structure(node):
    """As `ast.dump`, but the same in every version of Python."""
    if isinstance(node, list):
        return [word for item in node for word in [*structure(item), ","]]
    if not isinstance(node, ast.AST):
        return [repr(node)]
    fields = [(key, own) for key, own in ast.iter_fields(node) if own is not None and own != []]
    return [type(node).__name__, *(w for key, own in fields for w in [key, *structure(own)]), ")"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    options = {"nargs": "+", "default": [], "choices": STAGES, "metavar": "STAGE"}
    parser.add_argument("--same", help="its output is the same, but for rounding", **options)
    parser.add_argument("--changed", help="users' results of it must be made again", **options)
    arguments, text = parser.parse_args(), TABLE.read_text()
    for name in {*arguments.same, *arguments.changed}:
        revision = STAGES[name]["revision"] + (name in arguments.changed)
        entry = rf'\1revision = {revision}\ncode = "{checksum(name)}"'
        text = re.sub(
            rf'(\[{name}\].*?)revision = \d+\ncode = "\w*"', entry, text, count=1, flags=re.S
        )
    TABLE.write_text(text)


if __name__ == "__main__":
    main()
