"""The page's browser of every sentence, with each output and how it fared."""

import gzip
import json
from pathlib import Path
from typing import Any

import numpy as np

from noisymt.analyses import Analysis, Results, View
from noisymt.analyses.blind import withheld
from noisymt.analyses.outputs import quoted_files, side_by_side
from noisymt.report import Section, render
from noisymt.study import COPY_SOURCE
from noisymt.text.spans import SPAN_KINDS


class Sentences(Analysis):
    section = Section(80, "sentences", "Sentences")

    def reads(self, view: View) -> list[Path]:
        return [view.reports.scores, *view.scoring, *quoted_files(view, view.open_cells())]

    def html(self, results: Results) -> str:
        """The sentences are compressed and in Base64, so that none can be read as markup."""
        tests = [_described(results, test) for test in results.tests]
        text = json.dumps(tests, ensure_ascii=False, separators=(",", ":"))
        packed = gzip.compress(text.encode(), compresslevel=6, mtime=0)
        return render("sentences.html", study=results.study, tests=tests, packed=packed)


def _described(results: Results, test: str) -> dict[str, Any]:
    systems = [system for system in results.systems_on(test) if system != COPY_SOURCE]
    texts = {k: v for k, v in side_by_side(results, systems, test).items() if isinstance(v, list)}
    marks = [_judged(results, system, test, len(texts["source"])) for system in systems]
    secret = withheld(results, test)
    lines = [
        {"number": at + 1, "texts": row, "marks": [own[at] for own in marks]}
        for at, row in enumerate(zip(*texts.values(), strict=True))
        if at not in secret
    ]
    described = {"name": results.study.label(test), "labels": list(texts), "systems": systems}
    return described | {"lines": lines, "withheld": len(secret)}


def _judged(results: Results, system: str, test: str, lines: int) -> list[list[Any]]:
    """For each line, its chrF, if it has a reference, and then the names of its failures."""

    def rows(metric: str) -> Any:
        found = results.statistics(system, test, metric)
        return found.rows if found else np.zeros((lines, 2))

    kept, given = np.sum([rows(f"{kind}-kept") for kind in SPAN_KINDS], axis=0).T
    failed = {name: rows(name)[:, 0] for name in ("shortened", "runaway")}
    failed["lost"] = kept < 100 * given
    chrf = results.statistics(system, test, "chrf")
    scores = (
        [round(chrf.metric.score(row)) for row in chrf.rows.tolist()] if chrf else [None] * lines
    )
    return [[scores[at], *(name for name in failed if failed[name][at])] for at in range(lines)]
