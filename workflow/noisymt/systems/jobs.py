"""The jobs that translate a corpus: a test set, or one shard of a missing column."""

import json
from collections import Counter
from itertools import islice
from pathlib import Path

from noisymt.corpora import store
from noisymt.corpora.download import located
from noisymt.corpora.readers import read_column
from noisymt.errors import InputError
from noisymt.experiment.data import Fill, Reading, Source
from noisymt.subwords.drafts import read_drafts
from noisymt.systems.moses.install import Moses
from noisymt.systems.translate import Translator
from noisymt.systems.unknowns import OUTCOMES
from noisymt.text import in_step, read_lines, write_json, write_lines


def decode_test(manifest: Path, test: Path, device: str, moses: Moses | None, drafts: Path) -> None:
    lines = read_lines(store.source_file(test))
    found = Translator(manifest.parent, device, moses=moses).draft(lines, store.count_rows(test))
    write_lines(drafts, map(json.dumps, found))


def replace_unknowns(manifest: Path, drafts: Path, before: Path, after: Path, counts: Path) -> None:
    translator = Translator(manifest.parent)
    write_lines(before, map(translator.as_text, read_drafts(drafts)))
    tally = Counter(dict.fromkeys(OUTCOMES, 0))
    write_lines(after, translator.finish(read_drafts(drafts), tally))
    write_json(counts, tally)


def write_denoised(manifest: Path, drafts: Path, denoised: Path) -> None:
    write_lines(denoised, Translator(manifest.parent).finish_denoised(read_drafts(drafts)))


def translate_swapped(manifest: Path, test: Path, device: str, translation: Path) -> None:
    """With the denoiser's states of other sentences, to show whether the translator uses them."""
    lines = list(read_lines(store.source_file(test)))
    translator = Translator(manifest.parent, device)
    try:
        drafts = translator.draft_with(translator.decoder.decode_swapped, lines)
    except InputError as error:
        raise InputError(f"tests.{test.name}: {error}") from None
    write_lines(translation, translator.finish(drafts, Counter()))


def copy_source(test: Path, translation: Path) -> None:
    write_lines(translation, read_lines(store.source_file(test)))


def import_translation(
    reading: Reading, sources: dict[str, Source], files: list[Path], test: Path, translation: Path
) -> None:
    """Another system's output. `files` are the local copies of `sources`."""
    given = read_column(reading, located(sources, files))
    rows = in_step([given, (f"the test '{test.name}'", read_lines(store.source_file(test)))])
    write_lines(translation, (line for line, _ in rows))


def fill_shard(
    manifest: Path,
    corpus: Path,
    fill: Fill,
    shard: int,
    device: str,
    moses: Moses | None,
    written: Path,
) -> None:
    start, end = store.shard_bounds(corpus, shard, fill.shards)
    forward = fill.column == "target"
    given = store.source_file(corpus) if forward else store.column_file(corpus, "target")
    translator = Translator(manifest.parent, device, fill.tag, fill.beam, moses)
    write_lines(written, translator.translate(islice(read_lines(given), start, end), end - start))
