"""The jobs that translate a corpus with any system: a test, or one shard of a missing column."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from noisymt.core.layout import DENOISED
from noisymt.core.lines import read_lines, write_lines
from noisymt.corpora import store
from noisymt.corpora.download import located
from noisymt.corpora.order import require_one_order
from noisymt.corpora.readers import FileText
from noisymt.corpora.settings import Fill, Reading, Source
from noisymt.systems.base import Access, Runtime
from noisymt.systems.folder import open_system, open_without_normaliser, read_manifest
from noisymt.systems.moses.install import Moses


def lines_to_translate(test: Path, normalised: Path | None) -> Iterator[str]:
    """`normalised` is what the system's normaliser made of the test, if it has one."""
    return read_lines(normalised or store.source_file(test))


def translate_test(
    manifest: Path, test: Path, device: str, translation: Path, normalised: Path | None = None
) -> None:
    translator = open_without_normaliser(manifest.parent, Runtime(device))
    outputs = translator.translate(lines_to_translate(test, normalised), store.count_rows(test))
    store.write_for_test(test, f"the output of {manifest.parent.name}", outputs, translation)


def copy_source(test: Path, translation: Path) -> None:
    write_lines(translation, read_lines(store.source_file(test)))


def import_translation(
    readings: tuple[Reading, ...],
    sources: dict[str, Source],
    files: list[Path],
    test: Path,
    translation: Path,
) -> None:
    """The first reading is another system's output, and any others are the test's own.

    `files` are the local copies of `sources`.
    """
    sources = located(sources, files)
    of_output, *of_test = readings
    output = FileText(of_output, sources, "output")
    require_one_order([output, *(FileText(reading, sources) for reading in of_test)])
    store.write_for_test(test, output.name, output, translation)


def fill_shard(
    manifest: Path,
    corpus: Path,
    fill: Fill,
    shard: int,
    device: str,
    moses: Moses | None,
    access: Access,
    written: Path,
) -> None:
    start, end = store.shard_bounds(corpus, shard, fill.shards)
    system = read_manifest(manifest.parent).system
    is_reverse = system.is_reverse()
    given = store.column_file(corpus, "target") if is_reverse else store.source_file(corpus)
    translator = open_system(manifest.parent, Runtime(device, moses, access), fill.tag, fill.beam)
    lines = islice(read_lines(given), start, end)
    denoises = fill.column == "clean" and DENOISED in system.side_texts
    if denoises and (pairs := translator.denoise_and_translate(lines)):
        write_lines(written, (denoised for denoised, _ in pairs))
    else:
        write_lines(written, translator.translate(lines, end - start))
