"""Building one corpus as its declaration says."""

import json
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from typing import cast

from noisymt.core.errors import InputError
from noisymt.core.lines import fitted, read_lines, write_json
from noisymt.core.progress import logger, progress
from noisymt.corpora import steps, store
from noisymt.corpora.compression import compress_large
from noisymt.corpora.download import located
from noisymt.corpora.grammar import generate
from noisymt.corpora.named import fetch_test
from noisymt.corpora.noise import noise_adder
from noisymt.corpora.readers import side_by_side, texts_read
from noisymt.corpora.settings import Corpus, Sample, Source, concatenated_columns
from noisymt.corpora.store import REFERENCES, TAG, Row
from noisymt.text.slang import read_slang


def build(
    corpus: Corpus,
    sources: dict[str, Source],
    files: list[Path],
    shards: list[Path],
    slang: Path | None,
    seed: int,
    corpora: Path,
    folder: Path,
    noise_model: Path | None = None,
) -> None:
    """`files` are the local copies of `sources`, and `shards` hold a filled column, in order.

    Other corpora lie in `corpora`.
    """
    sources = located(sources, files)
    # Each corpus has its own random stream, or two samples would share their rows.
    seed_text = f"{seed} {folder.name}"

    def selected(dropped: Counter[str]) -> Iterable[Row]:
        rows = progress(_origin(corpus, sources, shards, corpora, seed_text), "reading")
        if corpus.filter:
            rows = steps.filter_rows(rows, corpus.filter, dropped)
        if corpus.remove:
            held_out = {name: store.read_rows(corpora / name) for name in corpus.remove}
            rows = steps.remove_rows(rows, held_out, dropped)
        return rows

    dropped: Counter[str] = Counter()
    rows = selected(dropped)
    if corpus.sample:
        size, wanted, unit = _sample_size(corpus.sample, corpora)
        available = sum(map(size, selected(Counter())))
        if corpus.sample.most:
            wanted = min(wanted, math.ceil(corpus.sample.most * available))
        if wanted > available:
            raise InputError(
                f"corpora.{folder.name}.sample: {wanted:,} {unit} are wanted, "
                f"but there are only {available:,}."
            )
        if corpus.sample.shortest:
            rows = steps.shortest_rows(rows, wanted, dropped)
        else:
            generator = random.Random(f"{seed_text} sample")
            rows = steps.sample_rows(rows, size, wanted, available, generator, dropped)

    if corpus.noise:
        generator = random.Random(f"{seed_text} noise")
        noised = noise_adder(corpus.noise, noise_model, read_slang(slang), generator)
        rows = (row | {"noisy": fitted(noised(row["clean"]))} for row in rows)

    kept = store.write_rows(folder, (_shaped(row, corpus) for row in rows))
    summary = "".join(f"; {count:,} dropped: {reason}" for reason, count in dropped.items())
    if not kept:
        origin = f" from {files[0]}" if files else ""
        raise InputError(f"corpora.{folder.name}: no rows came{origin}{summary}.")
    logger.info("%s rows%s", f"{kept:,}", summary)
    compress_large(folder)
    write_json(folder / store.RECORD, {"kept": kept, "dropped": dropped})


def _origin(
    corpus: Corpus, sources: dict[str, Source], shards: list[Path], corpora: Path, seed: str
) -> Iterator[Row]:
    if corpus.read:
        for cells in side_by_side(texts_read(corpus, sources)):
            row: Row = dict(zip(corpus.read, cells, strict=False))
            further = cells[len(row) :]
            yield row | {REFERENCES: json.dumps(further)} if further else row
    elif corpus.sacrebleu:
        fetched = fetch_test(corpus.sacrebleu)
        for source, target, *more in zip(fetched.source, *fetched.references, strict=True):
            row = {"noisy": source, "target": target}
            yield row | {REFERENCES: json.dumps(more)} if more else row
    elif corpus.generate:
        yield from generate(
            cast(Path, sources[corpus.generate.grammar].path), corpus.generate, seed
        )
    elif fill := corpus.fill:
        written = chain.from_iterable(map(read_lines, shards))
        rows = store.read_rows(corpora / fill.corpus)
        for row, text in zip(rows, written, strict=True):
            yield row | {fill.column: text}
    else:
        yield from _concatenate([corpora / name for name in corpus.concat])


def _concatenate(parts: list[Path]) -> Iterator[Row]:
    columns = sorted(concatenated_columns([set(store.columns(part)) for part in parts]))
    shared = [
        f
        for f in store.further_fields(parts[0])
        if all(f in store.further_fields(p) for p in parts)
    ]
    for part in parts:
        for row in store.read_rows(part):
            joined: Row = {column: row[column if column in row else "clean"] for column in columns}
            yield joined | {field: row[field] for field in shared}


def _shaped(row: Row, corpus: Corpus) -> Row:
    if corpus.columns:
        row = {
            field: text
            for field, text in row.items()
            if field in (*corpus.columns, REFERENCES, TAG)
        }
    return row | {TAG: corpus.tag} if corpus.tag else row


def _sample_size(sample: Sample, corpora: Path) -> tuple[Callable[[Row], int], int, str]:
    """How to measure a row, how much is wanted, and the unit's name."""
    if rows := sample.rows or sample.shortest:
        return lambda _: 1, rows, "rows"
    yardstick = store.read_rows(corpora / str(sample.words_of))
    return steps.source_words, sum(map(steps.source_words, yardstick)), "words"
