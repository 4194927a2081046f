"""A test's other texts: its clean source, and its rows that have one error each."""

import re
from collections.abc import Iterator
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.lines import in_step, read_json, write_json
from noisymt.corpora import store
from noisymt.corpora.download import located
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import Reading, Source
from noisymt.corpora.test_sets import Variants, whole_test

ISOLATED = "isolated.json"


def write_clean_twin(test: Path, folder: Path) -> None:
    _write(
        folder,
        ({f: text for f, text in row.items() if f != "noisy"} for row in store.read_rows(test)),
    )


def write_variants(
    corpus: Path, settings: Variants, sources: dict[str, Source], files: list[Path], folder: Path
) -> None:
    """Keeps each row with one error of a known kind, and then its group's full correction."""
    key = f"tests.{whole_test(folder.name)}.variants"
    marks = FileText(Reading(source=settings.marks, format="lines"), located(sources, files))
    isolated: list[tuple[str, int, int]] = []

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
                isolated.extend((w[0], at, corrected) for at, w in enumerate(waiting, written))
                yield from [*(flawed for _, flawed in waiting), row]
                waiting, written = [], corrected + 1
        if waiting:
            raise InputError(f"{key}: the last group is never closed by {settings.closed_by}.")
        if not written:
            raise InputError(f"{key}: no row has exactly one `label` that is among the `kinds`.")

    _write(folder, chosen())
    write_json(folder / ISOLATED, isolated)


def read_isolated(folder: Path) -> list[tuple[str, int, int]]:
    """For each row with one error: its label, its position, and that of its correction."""
    return [(label, row, corrected) for label, row, corrected in read_json(folder / ISOLATED)]


def _write(folder: Path, rows: Iterator[store.Row]) -> None:
    write_json(folder / store.RECORD, {"kept": store.write_rows(folder, rows), "dropped": {}})
