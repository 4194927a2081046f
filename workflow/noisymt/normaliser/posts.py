"""Corrected posts to learn from, refused where they would teach the wrong thing."""

from collections import Counter
from collections.abc import Iterable
from itertools import islice
from unicodedata import normalize

from rapidfuzz.distance import Indel

from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.normaliser.dictionary import Dictionary
from noisymt.text.corrections import Post, aligned, are_swapped, corrected
from noisymt.text.guessing import likeliest_language
from noisymt.text.language_names import code_of
from noisymt.text.tokens import line_of

FEWEST_POSTS, MOST_POSTS = 20, 100_000
LEAST_LIKENESS = 0.55  # Two sentences that have nothing to do with each other reach about 0.4.
UNLIKE_IN_A_ROW = 8
POSTS_GUESSED = 200  # For their language.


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
        kept.append((normalize("NFC", noisy.strip()), normalize("NFC", clean.strip())))
    require_a_usable_number(len(kept), names)
    return [aligned(noisy, clean) for noisy, clean in kept]


def require_tidier_corrections(posts: list[Post], dictionary: Dictionary, name: str) -> None:
    if are_swapped(posts, dictionary.frequency):
        raise InputError(
            f"{name}: the corrected words are rarer than the written ones, so the two sides "
            "seem to be the wrong way round; swap them."
        )


def warn_of_another_language(posts: list[Post], language: str, name: str) -> None:
    """It is only a warning, as a dialect or a rare language is taken for its neighbour."""
    lines = [line_of(corrected(post)) for post in posts[:POSTS_GUESSED]]
    guesses = Counter(map(likeliest_language, lines))
    [(likeliest, count)] = guesses.most_common(1)
    if 2 * count > len(lines) and 20 * guesses[code_of(language)] < len(lines):
        logger.warning("%s: the posts seem to be in '%s', and not '%s'.", name, likeliest, language)


def require_a_usable_number(posts: int, name: str) -> None:
    if posts < FEWEST_POSTS:
        raise InputError(
            f"{name}: {posts} corrected posts are too few to learn from; give at least "
            f"{FEWEST_POSTS}, and about a thousand if you can."
        )
    if posts > MOST_POSTS:
        raise InputError(f"{name}: more posts than the limit of {MOST_POSTS:,}; give a sample.")
