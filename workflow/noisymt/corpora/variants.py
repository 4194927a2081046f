"""A test's other texts: its clean source, its rows with one error each, and noised copies."""

import random
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from noisymt.core.errors import InputError
from noisymt.core.lines import fitted, in_step, read_json, read_lines, write_json
from noisymt.corpora import store
from noisymt.corpora.download import located
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import Reading, Source, source_column
from noisymt.corpora.test_sets import Variants, whole_test
from noisymt.noise.copies import stressed
from noisymt.noise.misspellings import Noise
from noisymt.noise.model import read_noise
from noisymt.noise.settings import Stress
from noisymt.text.slang import read_slang

ISOLATED = "isolated.json"


class FlawedRow(NamedTuple):
    """A row with one error, and its correction, by their positions among the variants."""

    label: str
    row: int
    corrected: int


def write_clean_twin(test: Path, folder: Path) -> None:
    rows: Iterator[store.Row] = (
        {column: text for column, text in row.items() if column != "noisy"}
        for row in store.read_rows(test)
    )
    _write(folder, rows)


def write_noised(
    test: Path, rates: list[float], slang: Path | None, seed: int, folder: Path
) -> None:
    """A copy of the test for each rate, one after another. The references stay as they are."""
    noise = Noise(read_slang(slang), random.Random(f"{seed} {whole_test(test.name)}"))
    rows: Iterator[store.Row] = (
        row | {"noisy": fitted(noise.add(row[source_column(store.texts(row))], rate))}
        for rate in rates
        for row in store.read_rows(test)
    )
    _write(folder, rows)


def write_stressed(
    test: Path,
    stress: Stress,
    slang: Path | None,
    noise_model: Path | None,
    seed: int,
    folder: Path,
) -> None:
    """From the test's clean source, if it has one."""
    lines = read_lines(store.column_file(test, store.columns(test)[0]))
    model = read_noise(noise_model) if noise_model else None
    copies = stressed(lines, stress, read_slang(slang), seed, f"tests.{test.name}", model)
    _write(folder, ({"noisy": line} for line in copies))


def write_variants(
    corpus: Path, settings: Variants, sources: dict[str, Source], files: list[Path], folder: Path
) -> None:
    """Keeps each row with one error of a known kind, and then its group's full correction."""
    key = f"tests.{whole_test(folder.name)}.variants"
    marks = FileText(Reading(source=settings.marks, format="lines"), located(sources, files))
    isolated: list[FlawedRow] = []

    def chosen() -> Iterator[store.Row]:
        waiting: list[tuple[str, store.Row]] = []
        written = 0
        rows = f"corpora.{corpus.name}", store.read_rows(corpus)
        for mark, row in in_step([(marks.name, marks), rows]):
            if mark.strip() != settings.closed_by:
                labels = re.findall(settings.label, mark)
                if len(labels) == 1 and labels[0] in settings.kinds:
                    waiting.append((labels[0], row))
            elif waiting:
                corrected = written + len(waiting)
                for at, (label, flawed) in enumerate(waiting, written):
                    isolated.append(FlawedRow(label, at, corrected))
                    yield flawed
                yield row
                waiting, written = [], corrected + 1
        if waiting:
            raise InputError(f"{key}: the last group is never closed by {settings.closed_by}.")
        if not written:
            raise InputError(f"{key}: no row has exactly one `label` that is among the `kinds`.")

    _write(folder, chosen())
    write_json(folder / ISOLATED, isolated)


def read_isolated(folder: Path) -> list[FlawedRow]:
    return [FlawedRow(*fields) for fields in read_json(folder / ISOLATED)]


def _write(folder: Path, rows: Iterable[store.Row]) -> None:
    write_json(folder / store.RECORD, {"kept": store.write_rows(folder, rows), "dropped": {}})
