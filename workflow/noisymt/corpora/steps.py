"""Steps that drop rows from a stream, and count what they drop."""

import hashlib
import heapq
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping

from sacrebleu import CHRF

from noisymt.corpora.settings import Filter, source_column
from noisymt.corpora.store import Row, references, texts

# IWSLT's training files have these lines before each talk.
_TALK_METADATA = re.compile(
    r"\s*<(url|keywords|speaker|talkid|title|description|translator|reviewer)\b.*</\1>\s*"
)


def sentences(row: Row) -> set[tuple[bool, str]]:
    """What makes two rows overlap: a source or a target in common, whatever the spacing."""
    return {
        (column == "target", unicodedata.normalize("NFC", " ".join(text.split())))
        for column, text in [*texts(row).items(), *(("target", r) for r in references(row)[1:])]
        if text.strip()
    }


def filter_rows(rows: Iterable[Row], settings: Filter, dropped: Counter[str]) -> Iterator[Row]:
    seen: set[bytes] = set()
    chrf = CHRF().sentence_score
    for row in rows:
        lengths = [len(text.split()) for text in texts(row).values()]
        if min(lengths) == 0:
            dropped["an empty side"] += 1
        elif all(map(_TALK_METADATA.fullmatch, texts(row).values())):
            dropped["a talk's metadata"] += 1
        elif settings.max_words and max(lengths) > settings.max_words:
            dropped[f"over {settings.max_words} words"] += 1
        elif settings.min_chrf and chrf(row["noisy"], [row["clean"]]).score < settings.min_chrf:
            dropped[f"noisy side under {settings.min_chrf:g} chrF"] += 1
        elif settings.distinct and _is_repeat(row, seen):
            dropped["a repeat"] += 1
        else:
            yield row


def _is_repeat(row: Row, seen: set[bytes]) -> bool:
    digest = hashlib.blake2b("\n".join(row.values()).encode(), digest_size=12).digest()
    repeat = digest in seen
    seen.add(digest)
    return repeat


def remove_rows(
    rows: Iterable[Row], held_out: Mapping[str, Iterable[Row]], dropped: Counter[str]
) -> Iterator[Row]:
    owner = {s: name for name, others in held_out.items() for row in others for s in sentences(row)}
    for row in rows:
        if owners := [owner[sentence] for sentence in sentences(row) if sentence in owner]:
            dropped[f"also in {min(owners)}"] += 1
        else:
            yield row


def source_words(row: Row) -> int:
    return len(row[source_column(texts(row))].split())


def shortest_rows(rows: Iterable[Row], wanted: int, dropped: Counter[str]) -> Iterator[Row]:
    """Keeps the shortest rows, in their order. Of equally long rows, the earlier are kept."""

    def counted() -> Iterator[tuple[int, Row]]:
        for position, row in enumerate(rows):
            if position >= wanted:
                dropped["not among the shortest"] += 1
            yield position, row

    shortest = heapq.nsmallest(wanted, counted(), key=lambda item: source_words(item[1]))
    return (row for _, row in sorted(shortest, key=lambda item: item[0]))


def sample_rows(
    rows: Iterable[Row],
    size: Callable[[Row], int],
    wanted: int,
    available: int,
    generator: random.Random,
    dropped: Counter[str],
) -> Iterator[Row]:
    """Selection sampling, which keeps the order and holds no rows.

    Exact when each row's size is 1, and otherwise within about a row of `wanted`.
    """
    for row in rows:
        if generator.random() * available < wanted:
            wanted -= size(row)
            yield row
        else:
            dropped["not sampled"] += 1
        available -= size(row)
