"""Synthetic parallel text, from a grammar that writes both sides at once.

A rule is `source = target`. On either side, `{name}` is that rule's expansion, which agrees with
its parent, and `{name*}` is one with features of its own. `[feature:a|b]` picks by a feature.
"""

import random
import re
from collections.abc import Iterator
from pathlib import Path

from pydantic import PositiveInt

from noisymt.core.errors import InputError, suggest
from noisymt.core.lines import MAX_LINE_CHARACTERS
from noisymt.core.settings import Settings
from noisymt.core.validation import read_yaml, validate
from noisymt.corpora.settings import Generation
from noisymt.corpora.store import Row

_CHOICE = re.compile(r"\[(\w+):([^][]*)\]")
_SYMBOL = re.compile(r"\{([\w-]+\*?)\}")


class Rewrite(Settings):
    pattern: re.Pattern[str]
    to: list[str]
    rate: float = 1


class Grammar(Settings):
    features: dict[str, PositiveInt]  # How many values each has.
    rules: dict[str, list[str]]
    spelling: list[Rewrite]  # For the source side.
    noise: list[Rewrite]


def generate(path: Path, settings: Generation, seed: str) -> Iterator[Row]:
    grammar = validate(Grammar, read_yaml(path), str(path))
    generator, spent = random.Random(seed), 0

    def counted(text: str) -> str:
        """Forty rules that each use the next one twice would never finish a row."""
        nonlocal spent
        if (spent := spent + len(text)) > MAX_LINE_CHARACTERS:
            raise InputError(
                f"{path}: a row's rules and rewrites, taken together, are longer than the limit "
                f"of {MAX_LINE_CHARACTERS:,} characters."
            )
        return text

    def rewritten(text: str, rewrites: list[Rewrite]) -> str:
        for rewrite in rewrites:

            def maybe(match: re.Match[str], rewrite: Rewrite = rewrite) -> str:
                if generator.random() < rewrite.rate:
                    return counted(match.expand(generator.choice(rewrite.to)))
                return match[0]

            text = rewrite.pattern.sub(maybe, text)
        return text

    def expand(symbol: str, features: dict[str, int]) -> tuple[str, str]:
        name = symbol.removesuffix("*")
        if name not in grammar.rules:
            raise InputError(f"{path}: there is no rule '{name}'; {suggest(name, grammar.rules)}")
        if symbol.endswith("*"):
            features = {f: generator.randrange(values) for f, values in grammar.features.items()}
        rule = generator.choice(grammar.rules[name])
        while _CHOICE.search(counted(rule)):
            rule = _CHOICE.sub(lambda choice: choice[2].split("|")[features[choice[1]]], rule)
        source, _, target = rule.partition(" = ")
        parts = {part: expand(part, features) for part in _SYMBOL.findall(source)}
        return (
            _SYMBOL.sub(lambda part: counted(parts[part[1]][0]), source),
            _SYMBOL.sub(lambda part: counted(parts[part[1]][1]), target or source),
        )

    for _ in range(settings.rows):
        spent = 0
        try:
            source, target = expand(f"{settings.start}*", {})
        except (LookupError, RecursionError) as error:
            raise InputError(
                f"{path}: a rule never ends, or uses a feature, a choice or a part "
                f"that it does not have ({error})."
            ) from None
        clean = _capitalise(rewritten(source, grammar.spelling))
        row: Row = {"clean": clean, "target": _capitalise(target)}
        if settings.noise:
            row["noisy"] = rewritten(clean, grammar.noise)
        yield row


def _capitalise(text: str) -> str:
    return text[:1].upper() + text[1:]
