"""A corpus as a system trains on it: sides in pieces, with <unk> for each unknown piece."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from itertools import repeat
from pathlib import Path

from noisymt.core.errors import InputError
from noisymt.core.lines import create, read_in_step, write_json
from noisymt.core.progress import progress
from noisymt.corpora import store
from noisymt.corpora.compression import as_stored, compress_large
from noisymt.subwords.pieces import is_tag, tag_piece
from noisymt.subwords.settings import Side, Sides
from noisymt.subwords.vocabulary import Subwords

Pair = tuple[list[str], list[str]]


def side_file(folder: Path, side: Side) -> Path:
    return as_stored(folder / f"pieces.{side}")


def prepare(corpus: Path, sides: Sides, vocabulary: Path, max_pieces: int, folder: Path) -> None:
    prepare_with(corpus, sides, Subwords(vocabulary), max_pieces, folder)


def prepare_with(
    corpus: Path,
    sides: Sides,
    subwords: Subwords,
    max_pieces: int,
    folder: Path,
    rewrite: Callable[[list[str]], list[str]] | None = None,
    copies: int = 1,
) -> None:
    """A row must fit in every column, used or not, so that all systems train on the same rows.

    `rewrite` takes the text of a row's sides, and gives the pieces for one of its `copies`.
    """
    columns = store.columns(corpus)
    written = sides.columns(columns)
    is_tagged = store.TAG in store.further_fields(corpus)
    kept, tags = 0, set()
    dropped: Counter[str] = Counter()
    with ExitStack() as stack:
        files = [stack.enter_context(create(side_file(folder, side))) for side in written]
        places = [columns.index(column) for column in written.values()]
        for row in progress(store.read_cells(corpus), "splitting into pieces"):
            lines = [*map(subwords.known_line, row[: len(columns)])]
            if not all(lines):
                dropped["an empty side"] += 1
            elif max(map(str.count, lines, repeat(" "))) >= max_pieces:
                dropped[f"over {max_pieces} pieces"] += 1
            else:
                kept += copies
                for _ in range(copies):
                    if sides.tag:
                        tags.add(tag := row[-1] if is_tagged else sides.tag)
                        files[0].write(f"{tag_piece(tag)} ")
                    if rewrite:
                        chosen = rewrite([row[place] for place in places])
                    else:
                        chosen = [lines[place] for place in places]
                    for file, line in zip(files, chosen, strict=True):
                        file.write(f"{line}\n")
    if not kept:
        raise InputError(
            f"corpora.{corpus.name}: no row has 1 to {max_pieces} pieces on every side; "
            "split its lines into sentences, or raise the system's `max_pieces`."
        )
    compress_large(folder)
    write_json(folder / store.RECORD, {"kept": kept, "dropped": dropped, "tags": sorted(tags)})


def read_prepared(folder: Path) -> Iterator[Pair]:
    """Yields each pair's pieces, without its tag."""
    for source, target in read_in_step(side_file(folder, "source"), side_file(folder, "target")):
        yield [piece for piece in source.split() if not is_tag(piece)], target.split()
