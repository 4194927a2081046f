"""The page's browser of every sentence, with each output and how it fared."""

import gzip
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from noisymt.evaluation.labels import labelled_lines
from noisymt.evaluation.material import Material, Text
from noisymt.metrics import count_all
from noisymt.metrics.chrf import Chrf
from noisymt.report import render


def described(
    material: Material,
    title: str,
    flags: pd.DataFrame,
    subsets: Mapping[str, list[int]] | None = None,
    beside: Mapping[str, Mapping[str, Text]] | None = None,
    withheld: Collection[int] = (),
) -> dict[str, Any]:
    """One test, in columns. `beside` has a system's further texts. No withheld line is in it."""
    kept = [at for at in range(len(material.source)) if at not in withheld]
    rows = {at: row for row, at in enumerate(kept)}

    def shown(column: Sequence[Any] | None) -> list[Any] | None:
        return None if column is None else [column[at] for at in kept]

    def flags_of(system: str) -> list[tuple[int, str, str]]:
        own = flags[flags["system"] == system][["line", "flag", "detail"]].to_numpy()
        return [(rows[line - 1], flag, detail) for line, flag, detail in own if line - 1 in rows]

    noisy, clean = (_chrf(*material.side(is_clean)[1:]) for is_clean in (False, True))
    systems = [
        {
            "name": system,
            "output": shown(output),
            "clean": shown(material.clean_outputs.get(system)),
            "beside": {name: shown(own) for name, own in (beside or {}).get(system, {}).items()},
            "chrf": shown(noisy.get(system)),
            "cleanChrf": shown(clean.get(system)),
            "flags": flags_of(system),
        }
        for system, output in material.outputs.items()
    ]
    groups = labelled_lines(material) | dict(subsets or {})
    return {
        "key": material.test,
        "name": title,
        "numbers": [at + 1 for at in kept],
        "source": shown(material.source),
        "clean": shown(material.clean_source),
        "references": [*map(shown, material.references)],
        "groups": {name: [rows[at] for at in own if at in rows] for name, own in groups.items()},
        "systems": systems,
    }


def _chrf(outputs: Mapping[str, Text], references: list[Text]) -> dict[str, list[int]]:
    if not (outputs and references):
        return {}
    counted = count_all([chrf := Chrf()], list(outputs.values()), references)
    scores = (chrf.scores(own[chrf.name].rows).round().astype(int).tolist() for own in counted)
    return dict(zip(outputs, scores, strict=True))


def browser(tests: list[dict[str, Any]], notes: Iterable[str] = ()) -> str:
    """The sentences are compressed and in Base64, so that none can be read as markup."""
    text = json.dumps(tests, ensure_ascii=False, separators=(",", ":"))
    packed = gzip.compress(text.encode(), compresslevel=6, mtime=0)
    return render("sentences.html", notes=notes, packed=packed) if tests else ""
