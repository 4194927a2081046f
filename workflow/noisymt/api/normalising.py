"""What `normalise` does with a user's file."""

from collections.abc import Iterator
from pathlib import Path

from noisymt.core.lines import batches
from noisymt.core.progress import progress
from noisymt.corpora.arguments import file_text
from noisymt.corpora.formats.norm import Row, as_post, norm_posts
from noisymt.normaliser.model import LINES_AT_ONCE, Normaliser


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
