"""Checking, before a run, the programs and servers whose translations are already finished."""

from collections.abc import Collection
from pathlib import Path
from typing import cast

from noisymt.core.errors import InputError, describe
from noisymt.core.progress import say
from noisymt.pipeline.plan import Plan
from noisymt.systems.base import Access, Runtime
from noisymt.systems.folder import open_without_normaliser


def to_check(
    plan: Plan, current: Collection[Path], wanted: Collection[str], asked: Collection[str]
) -> list[str]:
    """The systems that the run has `wanted` from, but need not ask. A job checks its own system.

    A server is left alone unless the run asks its model anyway, for another seed or prompt: it
    may be paid for, switched off, or lent to another model on the same port.
    """
    systems = plan.experiment.systems

    def engine(name: str) -> tuple[object, ...]:
        return getattr(systems[name], "url", None), systems[name].engine_name()

    in_use = {engine(name) for name in systems if name in asked}
    return [
        name
        for name, system in systems.items()
        if system.may_change_unseen and name not in asked and plan.layout.manifest(name) in current
        if any(plan.layout.usage(name, text) in current for text in plan.experiment.texts())
        if engine(name) in in_use or (name in wanted and not system.runs_locally)
    ]


def has_changed(plan: Plan, name: str) -> bool:
    """If so, its answers have been set aside, which outdates its translations."""
    from noisymt.systems.lines.translator import LineTranslator

    runtime = Runtime(access=Access.model_validate_json(plan.access(name)))
    try:
        translator = open_without_normaliser(plan.layout.system(name), runtime)
        return cast(LineTranslator, translator).answers.check()
    except (InputError, OSError) as error:
        say(f"{name} could not be checked, so its translations stay. {describe(error)}")
        return False
