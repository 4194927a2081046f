"""One audit of every text, before any score. It finds faults of files, and not of systems."""

from collections.abc import Iterator, Sequence

from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.evaluation.audit.corrections import correction_faults
from noisymt.evaluation.audit.debris import debris_faults
from noisymt.evaluation.audit.inputs import Fault, Input, Origin, Side, within_limits
from noisymt.evaluation.audit.messages import message_faults
from noisymt.evaluation.audit.order import order_faults
from noisymt.evaluation.audit.references import parted, reference_faults
from noisymt.evaluation.audit.roles import role_faults

SWITCH = "To score it as it is, give --as-is, or `as_is` in Python or in an experiment."


def audit(inputs: Sequence[Input], as_is: bool, language: str = "") -> list[Fault]:
    """Refuses the first fault. With `as_is`, it returns them all.

    `language` is the code of the translations' language, if the user has named it.
    """
    return _settled(_faults(inputs, language), as_is)


def audit_corrections(source: Input, reference: Input, outputs: list[Input], as_is: bool) -> None:
    """For a normaliser's texts, which may well be copies of each other."""
    _settled(correction_faults(source, reference, outputs), as_is)


def _settled(found: Iterator[Fault], as_is: bool) -> list[Fault]:
    faults = []
    for fault in found:
        if not as_is:
            raise InputError(f"{fault.problem}. {fault.remedy}. {SWITCH}")
        if fault not in faults:
            logger.warning("Scored as it is: %s.", fault.problem)
            faults.append(fault)
    return faults


def stress_inputs(system: str, sources: list[str], outputs: list[str], copies: int) -> list[Input]:
    """The texts are a sample, and then its noisy copies. The sample is each copy's clean side."""
    size = len(sources) // (1 + copies)
    return [
        Input("the noisy text", "made here", sources[size:], "source"),
        Input("the text", "made here", sources[:size] * copies, "source", is_clean=True),
        Input(f"the output of {system} for the noisy text", "run here", outputs[size:], "output"),
        Input(f"the output of {system}", "run here", outputs[:size] * copies, "output", True),
    ]


def _faults(inputs: Sequence[Input], language: str) -> Iterator[Fault]:
    """The plainest causes come first, as one fault can look like another."""
    noisy, clean = Side.of(inputs, is_clean=False), Side.of(inputs, is_clean=True)
    sides = {
        text: clean if text.is_clean else noisy for text in inputs if text.origin != "made here"
    }
    for text, side in sides.items():
        yield from debris_faults(text, side)
    yield from role_faults(inputs, noisy, clean, language)
    for text, side in sides.items():
        yield from reference_faults(text, side)
        yield from message_faults(text, side)
    yield from order_faults(inputs, noisy, clean)
