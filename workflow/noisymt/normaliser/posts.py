"""Corrected posts to learn from, refused where they would teach the wrong thing."""

from collections.abc import Iterable
from itertools import islice
from unicodedata import normalize

from rapidfuzz.distance import Indel

from noisymt.core.errors import InputError
from noisymt.text.corrections import Post, aligned

FEWEST_POSTS, MOST_POSTS = 20, 100_000
LEAST_LIKENESS = 0.55  # Two sentences that have nothing to do with each other reach about 0.4.
UNLIKE_IN_A_ROW = 8


def posts_from(pairs: Iterable[tuple[str, ...]], names: str) -> list[Post]:
    """From each post and its corrected form. A blank one is taken as not corrected yet."""
    kept = []
    unlike: list[int] = []
    for number, (noisy, clean) in enumerate(islice(pairs, MOST_POSTS + 1), 1):
        if not (noisy.strip() and clean.strip()):
            continue
        if Indel.normalized_similarity(noisy.lower(), clean.lower()) >= LEAST_LIKENESS:
            unlike = []
        elif len(unlike := [*unlike, number]) == UNLIKE_IN_A_ROW:
            raise InputError(
                f"{names}, line {unlike[0]}: from here on, the posts and their corrections are "
                "different sentences; they must match line by line."
            )
        kept.append((normalize("NFC", noisy), normalize("NFC", clean)))
    require_a_usable_number(len(kept), names)
    return [aligned(noisy, clean) for noisy, clean in kept]


def require_a_usable_number(posts: int, name: str) -> None:
    if posts < FEWEST_POSTS:
        raise InputError(
            f"{name}: {posts} corrected posts are too few to learn from; give at least "
            f"{FEWEST_POSTS}, and about a thousand if you can."
        )
    if posts > MOST_POSTS:
        raise InputError(f"{name}: more posts than the limit of {MOST_POSTS:,}; give a sample.")
