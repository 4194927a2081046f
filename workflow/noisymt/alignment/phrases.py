"""The phrase pairs of an aligned sentence pair."""

from collections.abc import Iterator


def extract(
    source: list[str], target: list[str], links: list[tuple[int, int]], max_length: int
) -> Iterator[tuple[str, str]]:
    """Each pair of spans that shares a link, and that no link leaves (Koehn et al. 2003)."""
    targets_of: list[list[int]] = [[] for _ in source]
    sources_of: list[list[int]] = [[] for _ in target]
    for i, j in links:
        targets_of[i].append(j)
        sources_of[j].append(i)

    def over_unlinked(edge: int, step: int) -> Iterator[int]:
        yield edge
        while 0 <= (edge := edge + step) < len(target) and not sources_of[edge]:
            yield edge

    for start in range(len(source)):
        linked: list[int] = []
        for end in range(start, min(start + max_length, len(source))):
            linked += targets_of[end]
            if not linked:
                continue
            low, high = min(linked), max(linked)
            if high - low >= max_length:
                break
            if sum(map(len, sources_of[low : high + 1])) > len(linked):
                continue  # Some link into the target span comes from outside the source span.
            phrase = " ".join(source[start : end + 1])
            for first in over_unlinked(low, -1):
                for last in over_unlinked(high, 1):
                    if last - first < max_length:
                        yield phrase, " ".join(target[first : last + 1])
