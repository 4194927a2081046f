"""What a comparison read, and the options that it settled on."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from noisymt.evaluation import resampling
from noisymt.evaluation.test_set import TestSet
from noisymt.report import Entry, Table
from noisymt.report.commands import Command
from noisymt.report.page import Block
from noisymt.report.provenance import (
    checksum_of_lines,
    command_block,
    files_table,
    versions,
    versions_table,
)


def provenance(command: Command, test_set: TestSet, files: Iterable[Path], credit: str) -> Block:
    texts: list[list[Entry]] = [
        [name, checksum_of_lines(lines)] for name, lines in _texts(test_set) if lines
    ]
    note = (
        "Of each text as it was read, in UTF-8 with a line feed after every line. For a plain "
        "file of text, that is the file's own."
    )
    tables = [
        _options(test_set, credit),
        files_table(files),
        Table("Texts and scores", ["text", "SHA-256"], texts, 2, wraps=True, notes=[note]),
        versions_table(versions()),
    ]
    return command_block(command, tables)


def _options(test_set: TestSet, credit: str) -> Table:
    options = {
        "test": test_set.name,
        "made by": credit,
        "target language": test_set.language,
        "BLEU's tokeniser": test_set.tokeniser,
        "seed of the resampling": str(resampling.seed()),
    }
    options |= {f"seeds of {system}": ", ".join(runs) for system, runs in test_set.seeds.items()}
    for metric, scores in test_set.line_scores.items():
        better = "lower" if scores.lower_is_better else "higher"
        options[f"scores called {metric}"] = f"{scores.origin}; {better} is better"
    rows: list[list[Entry]] = [[option, value] for option, value in options.items() if value]
    return Table("Options, as given or found", ["option", "value"], rows, 2, wraps=True)


def _texts(test_set: TestSet) -> Iterator[tuple[str, Sequence[object] | None]]:
    yield from {
        "source": test_set.source,
        "clean source": test_set.clean_source,
        "documents": test_set.documents,
        "labels": test_set.labels,
    }.items()
    for side, references in {"": test_set.references, "clean ": test_set.clean_references}.items():
        yield from ((f"{side}reference {n}", text) for n, text in enumerate(references, 1))
    for side, outputs in {"": test_set.outputs, "clean ": test_set.clean_outputs}.items():
        yield from ((f"{side}output of {run}", text) for run, text in outputs.items())
    for metric, scores in test_set.line_scores.items():
        for side, by_run in {"": scores.noisy, "clean ": scores.clean}.items():
            yield from ((f"{side}{metric} of {run}", values) for run, values in by_run.items())
