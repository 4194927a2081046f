"""What `normalise` does with a user's file."""

from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from noisymt.core.lines import batches
from noisymt.core.progress import progress
from noisymt.corpora.arguments import file_text
from noisymt.corpora.formats.norm import Row, as_post, looks_like_norm, norm_posts
from noisymt.normaliser.model import LINES_AT_ONCE, Normaliser


def normalised_file(folder: Path, argument: str) -> Iterator[str]:
    file, normaliser = file_text(argument), Normaliser(folder)
    is_named_norm = file.is_norm()
    lines = iter(progress(file.lines() if is_named_norm else file, "normalising"))
    start = list(islice(lines, LINES_AT_ONCE))
    if not (is_named_norm or looks_like_norm(start)):
        yield from normaliser.normalise(chain(start, lines))
        return
    for batch in batches(norm_posts(chain(start, lines), file.name), LINES_AT_ONCE):
        yield from _normalised_rows(normaliser, batch)


def _normalised_rows(normaliser: Normaliser, batch: list[list[Row]]) -> Iterator[str]:
    """The forms that the file had are not read."""
    posts = [as_post(rows) for rows in batch]
    edited = normaliser.edited([[c.token for c in post] for post, _ in posts], with_marks=False)
    for rows, (_, places), tokens in zip(batch, posts, edited, strict=True):
        forms = {at: token.text for at, token in zip(places, tokens, strict=True)}
        yield from (f"{row.word}\t{forms.get(at, row.word)}" for at, row in enumerate(rows))
        yield ""
