"""What `learn` and `normalise` do with a user's files."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path
from tempfile import TemporaryDirectory

from noisymt.core.errors import InputError
from noisymt.core.lines import batches
from noisymt.core.progress import progress
from noisymt.corpora.arguments import file_text
from noisymt.corpora.formats.norm import Row, as_post, corrected_posts, norm_posts
from noisymt.corpora.readers import side_by_side
from noisymt.normaliser.folder import MANIFEST
from noisymt.normaliser.learning import learn
from noisymt.normaliser.model import LINES_AT_ONCE, Normaliser
from noisymt.normaliser.posts import MOST_POSTS, posts_from, require_a_usable_number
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
        raise InputError(f"--language: {error}.")
    if out.exists() and any(out.iterdir()) and not (out / MANIFEST).exists():
        raise InputError(f"{out}: it holds other files; give a new folder.")
    text = chain(*map(file_text, texts))
    name, posts = _corrected_posts(norm, noisy, clean)
    out.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(dir=out, prefix=".") as unfinished:  # A failure keeps the last one.
        edits = learn(posts, language, text, Path(unfinished), seed, name)
        for file in Path(unfinished).iterdir():
            file.replace(out / file.name)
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
    posts = list(islice(corrected_posts(file.lines(), file.name), MOST_POSTS + 1))
    require_a_usable_number(len(posts), file.name)
    return file.name, [as_post(rows)[0] for rows in posts]


def normalised_file(folder: Path, argument: str) -> Iterator[str]:
    file, normaliser = file_text(argument), Normaliser(folder)
    if not file.is_norm():
        yield from normaliser.normalise(progress(file, "normalising"))
        return
    posts = norm_posts(progress(file.lines(), "normalising"), file.name)
    for batch in batches(posts, LINES_AT_ONCE):
        yield from _normalised_rows(normaliser, batch)


def _normalised_rows(normaliser: Normaliser, batch: list[list[Row]]) -> Iterator[str]:
    """The forms that the file had are not read."""
    posts = [as_post(rows) for rows in batch]
    edited = normaliser.edited([[c.token for c in post] for post, _ in posts], with_marks=False)
    for rows, (_, places), tokens in zip(batch, posts, edited, strict=True):
        forms = {at: token.text for at, token in zip(places, tokens, strict=True)}
        yield from (f"{row.word}\t{forms.get(at, row.word)}" for at, row in enumerate(rows))
        yield ""
