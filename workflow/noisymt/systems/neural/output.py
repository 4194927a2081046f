"""What all neural searches share. It does not import torch, which CTranslate2 does without."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any

from noisymt.core.lines import batches
from noisymt.core.progress import meter
from noisymt.robust.drafts import Segment
from noisymt.subwords import UNKNOWN, is_tag

START, PADDING, END = MARKS = ("<s>", "<pad>", "</s>")

Sources = list[list[str]]


def longest_output(source_tokens: Any) -> Any:
    """The source's tokens include its tag and its end mark, and the output's do not."""
    return 2 * source_tokens + 10


def batches_of_one_length(sources: Sources, pieces: int) -> Iterator[list[int]]:
    """Positions, for a search that has one limit on length for a whole batch."""
    by_length = defaultdict(list)
    for position, source in enumerate(sources):
        by_length[len(source)].append(position)
    groups = (batches(rows, max(1, pieces // length)) for length, rows in by_length.items())
    return _with_progress(chain.from_iterable(groups), len(sources))


def sorted_batches(sources: Sources, pieces: int) -> Iterator[list[int]]:
    """Positions, longest first. A row counts as 10 pieces longer, for its logits."""
    order = sorted(range(len(sources)), key=lambda position: -len(sources[position]))
    groups = []
    while order:
        size = max(1, pieces // (len(sources[order[0]]) + 10))
        groups.append(order[:size])
        del order[:size]
    return _with_progress(groups, len(sources))


def _with_progress(positions: Iterable[list[int]], total: int) -> Iterator[list[int]]:
    with meter("searching", total=total, unit=" sentences") as bar:
        for batch in positions:
            yield batch
            bar.update(len(batch))


def to_segment(source: list[str], written: list[str], attention: Any = None) -> Segment:
    """`attention` is output × source. It may end at the last unknown, or run past both."""
    output: list[str] = []
    links = []
    for at, piece in enumerate(written):
        if piece == UNKNOWN and attention is not None:
            links.append((max(range(len(source)), key=attention[at].__getitem__), len(output)))
        if piece not in MARKS and not is_tag(piece):
            output.append(piece)
    return Segment(source, output, links)
