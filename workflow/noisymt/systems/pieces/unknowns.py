"""Choosing the source token that replaces each unknown."""

from collections import Counter
from collections.abc import Iterable

from noisymt.robust.drafts import Link
from noisymt.subwords import UNKNOWN

LINKED, FALLBACK, DROPPED = OUTCOMES = ("linked", "fallback", "dropped")


def fill(
    source: list[str],
    known: list[str],
    output: list[str],
    links: Iterable[Link],
    counts: Counter[str],
) -> dict[int, str]:
    """The replacement for each unknown in `output`, by position. `known` is what the model read.

    An unknown takes the source token that it is linked to; or else the next one that the model
    could not read; or else nothing. No token is copied twice, so a runaway output stays short.
    """
    holes = [at for at, token in enumerate(output) if token == UNKNOWN]
    origins: dict[int, int] = {}
    # Where an unknown has several links, one to an unread token is the likeliest.
    for origin, at in sorted(links, key=lambda link: (known[link[0]] != UNKNOWN, link[1], link[0])):
        if output[at] == UNKNOWN and at not in origins and origin not in origins.values():
            origins[at] = origin
    counts[LINKED] += len(origins)

    spare = (i for i, token in enumerate(known) if token == UNKNOWN and i not in origins.values())
    unlinked = [at for at in holes if at not in origins]
    fallbacks = dict(zip(unlinked, spare, strict=False))
    counts[FALLBACK] += len(fallbacks)
    counts[DROPPED] += len(unlinked) - len(fallbacks)

    origins |= fallbacks
    return {at: source[origins[at]] if at in origins else "" for at in holes}
