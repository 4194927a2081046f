"""The page's browser of every sentence, with each output and how it fared."""

import gzip
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

from noisymt.report.formats import render
from noisymt.report.page import Section

SENTENCES = Section(80, "sentences", "Sentences")


def described(
    name: str,
    texts: Mapping[str, Sequence[str]],
    chrf: Mapping[str, Sequence[float] | None],
    flags: Iterable[tuple[str, int, str]],
    withheld: Collection[int] = (),
) -> dict[str, Any]:
    """One test. `chrf` has a key for each system, and a flag has its system and its line from 1."""
    rows = list(zip(*texts.values(), strict=True))
    marks: dict[str, list[list[Any]]] = {
        system: [[None if own is None else round(own[at])] for at in range(len(rows))]
        for system, own in chrf.items()
    }
    for system, line, flag in dict.fromkeys(flags):
        marks[system][line - 1].append(flag)
    lines = [
        {"number": at + 1, "texts": row, "marks": [own[at] for own in marks.values()]}
        for at, row in enumerate(rows)
        if at not in withheld
    ]
    return {
        "name": name,
        "labels": list(texts),
        "systems": list(chrf),
        "lines": lines,
        "withheld": len(withheld),
    }


def browser(tests: list[dict[str, Any]], notes: Iterable[str] = ()) -> str:
    """The sentences are compressed and in Base64, so that none can be read as markup."""
    text = json.dumps(tests, ensure_ascii=False, separators=(",", ":"))
    packed = gzip.compress(text.encode(), compresslevel=6, mtime=0)
    return render("sentences.html", notes=notes, packed=packed)
