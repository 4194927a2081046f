"""The data of the page's sentence browser."""

import base64
import gzip
import json
from typing import Any

import numpy as np

from noisymt.experiment.schema import COPY_SOURCE
from noisymt.metrics import spans
from noisymt.metrics.scores import formula
from noisymt.report.blind import withheld
from noisymt.report.findings import Findings
from noisymt.report.outputs import side_by_side


def sentences(findings: Findings) -> list[dict[str, Any]]:
    """For each test that is not blind, its lines with every output and how each fared."""
    tests = []
    for test in findings.tests:
        systems = [system for system in findings.systems_on(test) if system != COPY_SOURCE]
        texts = {k: lines for k, lines in side_by_side(findings, systems, test).items() if lines}
        marks = {system: _marks(findings, system, test) for system in systems}
        secret = withheld(findings, test)
        lines = [
            {"number": at + 1, "texts": row, "marks": [marks[system][at] for system in systems]}
            for at, row in enumerate(zip(*texts.values(), strict=True))
            if at not in secret
        ]
        described = {"name": findings.label(test), "labels": list(texts), "systems": systems}
        tests.append(described | {"lines": lines, "withheld": len(secret)})
    return tests


def _marks(findings: Findings, system: str, test: str) -> list[list[Any]]:
    """For each line, its chrF, if it has a reference, and then the names of its failures."""
    kept = np.sum([findings.counts(system, test, f"{kind}-kept") for kind in spans.KINDS], axis=0)
    has_reference = test in findings.tests_with_references
    names = ["shortened", "runaway"] if has_reference else ["runaway"]
    failed = {name: findings.counts(system, test, name)[:, 0] for name in names}
    failed["lost"] = kept[:, 0] < 100 * kept[:, 1]
    chrf: list[int | None] = [None] * len(kept)
    if has_reference:
        chrf = [
            round(formula("chrf")(row)) for row in findings.counts(system, test, "chrf").tolist()
        ]
    return [
        [score, *(name for name, flags in failed.items() if flags[at])]
        for at, score in enumerate(chrf)
    ]


def packed(tests: list[dict[str, Any]]) -> str:
    """Compressed to a quarter, and in Base64, so that no sentence can be read as markup."""
    text = json.dumps(tests, ensure_ascii=False, separators=(",", ":"))
    return base64.b64encode(gzip.compress(text.encode(), compresslevel=6, mtime=0)).decode()
