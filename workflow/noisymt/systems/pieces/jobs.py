"""The jobs that translate a test in pieces, and write the texts beside its translation."""

import json
from collections import Counter
from pathlib import Path
from typing import cast

from noisymt.core.errors import InputError
from noisymt.core.lines import write_json, write_lines
from noisymt.core.progress import progress
from noisymt.corpora import store
from noisymt.robust.drafts import read_drafts
from noisymt.systems.base import Runtime
from noisymt.systems.folder import open_without_normaliser, read_manifest
from noisymt.systems.jobs import lines_to_translate
from noisymt.systems.moses.install import Moses
from noisymt.systems.pieces.settings import PieceSystem
from noisymt.systems.pieces.translator import PieceTranslator
from noisymt.systems.pieces.unknowns import OUTCOMES


def decode_test(
    manifest: Path,
    test: Path,
    device: str,
    moses: Moses | None,
    drafts: Path,
    with_unknowns: Path,
    translation: Path,
    counts: Path,
    normalised: Path | None = None,
) -> None:
    runtime = Runtime(device, moses)
    translator = cast(PieceTranslator, open_without_normaliser(manifest.parent, runtime))
    decoded = translator.draft(lines_to_translate(test, normalised))
    write_lines(drafts, map(json.dumps, progress(decoded, "translating", store.count_rows(test))))
    write_lines(with_unknowns, map(translator.as_text, read_drafts(drafts)))
    tally = Counter(dict.fromkeys(OUTCOMES, 0))
    write_lines(translation, translator.finish(read_drafts(drafts), tally))
    write_json(counts, tally)


def write_denoised(manifest: Path, drafts: Path, denoised: Path) -> None:
    system = cast(PieceSystem, read_manifest(manifest.parent).system)
    translator = PieceTranslator(manifest.parent, system, decoder=None)
    write_lines(denoised, translator.finish_denoised(read_drafts(drafts)))


def translate_swapped(
    manifest: Path, test: Path, device: str, translation: Path, normalised: Path | None = None
) -> None:
    """Translates with the denoiser's states of other sentences, to show if they matter."""
    lines = list(lines_to_translate(test, normalised))
    translator = cast(PieceTranslator, open_without_normaliser(manifest.parent, Runtime(device)))
    try:
        drafts = translator.draft_with(translator.decoder.decode_swapped, lines)
    except InputError as error:
        raise InputError(f"tests.{test.name}: {error}") from None
    write_lines(translation, translator.finish(drafts, Counter()))
