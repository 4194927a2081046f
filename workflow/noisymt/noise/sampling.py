"""A random sample of a stream."""

import random
from collections.abc import Iterable
from typing import TypeVar

T = TypeVar("T")


def sample(items: Iterable[T], size: int, generator: random.Random) -> list[T]:
    """Reservoir sampling, which holds only the sample. Empty items are passed over."""
    kept: list[T] = []
    for seen, item in enumerate(filter(None, items)):
        if seen < size:
            kept.append(item)
        elif (place := generator.randrange(seen + 1)) < size:
            kept[place] = item
    return kept
