"""The checksum that a download first had, which is recorded if the download declares none."""

from pathlib import Path

from noisymt.core.layout import Layout
from noisymt.core.lines import read_json
from noisymt.core.settings import Settings


class Seen(Settings):
    url: str
    sha256: str


def first_seen(download: Path) -> Seen | None:
    record = Layout.seen(download)
    return read_json(record, Seen) if record.exists() else None
