"""What `learn` does with a user's files."""

from itertools import chain, islice
from pathlib import Path
from unicodedata import normalize

from noisymt.core.errors import InputError
from noisymt.corpora.arguments import file_text
from noisymt.corpora.formats.norm import SAMPLE, as_post, corrected_posts, looks_like_sentences
from noisymt.corpora.readers import side_by_side
from noisymt.normaliser.folder import MANIFEST
from noisymt.normaliser.learning import learn
from noisymt.normaliser.posts import (
    MOST_POSTS,
    posts_from,
    require_a_usable_number,
    warn_of_another_language,
)
from noisymt.report.folder import check, replacing
from noisymt.text.corrections import Post
from noisymt.text.language_names import error_in


def learn_from_files(
    norm: str | None,
    noisy: str | None,
    clean: str | None,
    texts: list[str],
    language: str,
    out: Path,
    seed: int,
) -> str:
    """Returns a sentence on what was learnt."""
    if error := error_in(language):
        raise InputError(f"--language: {error}")
    check(out, names=[MANIFEST])
    text = chain(*map(file_text, texts))
    name, posts = _corrected_posts(norm, noisy, clean)
    warn_of_another_language(posts, language, name)
    with replacing(out) as new:
        edits = learn(posts, language, text, new, seed, name)
    corrected = ", ".join(f"{count:,} of {kind}" for kind, count in edits.items())
    return f"Learnt from {len(posts):,} posts, with these corrections: {corrected}."


def _corrected_posts(
    norm: str | None, noisy: str | None, clean: str | None
) -> tuple[str, list[Post]]:
    if noisy and clean and not norm:
        files = [file_text(noisy), file_text(clean)]
        names = " and ".join(file.name for file in files)
        return names, posts_from(side_by_side(files), names)
    if noisy or clean or not norm:
        raise InputError("learn: give a .norm file, or both --noisy and --clean.")
    file = file_text(norm)
    lines = (normalize("NFC", line) for line in file.lines())
    if looks_like_sentences(start := list(islice(lines, SAMPLE))):
        raise InputError(
            f"{file.name}: its lines are whole posts, and not words; give the two sides, as in "
            "`--noisy posts.tsv:1 --clean posts.tsv:2`."
        )
    posts = list(islice(corrected_posts(chain(start, lines), file.name), MOST_POSTS + 1))
    require_a_usable_number(len(posts), file.name)
    return file.name, [as_post(rows)[0] for rows in posts]
