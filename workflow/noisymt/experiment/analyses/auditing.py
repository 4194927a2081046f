"""The audit of an experiment's test, whose messages name the user's files."""

from collections.abc import Iterable, Mapping
from functools import partial

from noisymt.corpora.settings import Reading, source_column
from noisymt.corpora.test_sets import CLEAN
from noisymt.evaluation.audit import Fault, Input, Origin, audit
from noisymt.evaluation.test_set import TestSet
from noisymt.experiment.analyses.jobs import Call
from noisymt.experiment.study import COPY_SOURCE, Study

Described = tuple[str, Origin]  # What a message calls a text, and where it is from.


def audit_call(study: Study, text: str, runs: Iterable[str]) -> Call:
    """Takes the TestSet of a test, or of one of its other texts."""

    def described(reading: Reading | None, key: str, otherwise: Origin) -> Described:
        if not reading:
            return key, otherwise
        return f"{reading.member or study.sources[reading.source].file_name} ({key})", "given"

    def column(name: str, reading: Reading | None) -> Described:
        # Another text of a test is made from the test, which has had its own audit.
        is_given = text in study.tests and not study.is_synthetic(text)
        return described(reading, f"the {name} of {text}", "given" if is_given else "made here")

    def output(run: str, of: str) -> Described:
        origin: Origin = "made here" if study.data_is_known(run) else "run here"
        return described(
            study.system(run).given_output(of), f"the output of {run} for {of}", origin
        )

    read = study.corpora[study.unfilled(text)].read if text in study.tests else {}
    clean_reference = study.tests[text].clean_reference if text in study.tests else None
    texts = {
        "source": column("source", read.get(source_column(read))),
        "clean source": column("clean source", read.get("clean")),
        "reference": column("reference", read.get("target")),
        "clean reference": column("clean reference", clean_reference),
    }
    outputs = {run: (output(run, text), output(run, text + CLEAN)) for run in runs}
    return partial(_audit, texts, outputs, study.as_is)


def _audit(
    texts: Mapping[str, Described],
    outputs: Mapping[str, tuple[Described, Described]],
    as_is: bool,
    test_set: TestSet,
) -> list[Fault]:
    inputs = [Input(*texts["source"], test_set.source, "source")]
    if test_set.clean_source:
        inputs.append(Input(*texts["clean source"], test_set.clean_source, "source", is_clean=True))
    for number, lines in enumerate(test_set.references, 1):
        name, origin = texts["reference"]
        name = name if number == 1 else f"reference {number} of {test_set.name}"
        inputs.append(Input(name, origin, lines, "reference"))
    for lines in test_set.clean_references:
        inputs.append(Input(*texts["clean reference"], lines, "reference", is_clean=True))
    for is_clean, side in enumerate([test_set.outputs, test_set.clean_outputs]):
        for run in (run for run in side if run != COPY_SOURCE):
            inputs.append(Input(*outputs[run][is_clean], side[run], "output", bool(is_clean), run))
    return audit(inputs, as_is, test_set.language)
