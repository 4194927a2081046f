"""The page's browser of every sentence, with each output and how it fared."""

import gzip
import json
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from noisymt.evaluation.causes import CAUSES, cause_of
from noisymt.evaluation.counts import CLEAN, Key
from noisymt.evaluation.flags import FLAGS
from noisymt.evaluation.labels import labelled_lines
from noisymt.evaluation.results import Results
from noisymt.evaluation.test_set import TestSet, Text
from noisymt.metrics import Statistics
from noisymt.report import render


class Normalised(NamedTuple):
    """What a system was given in the place of the source."""

    normaliser: str
    lines: Text


def described(
    test_set: TestSet,
    results: Results,
    beside: Mapping[str, Mapping[str, Text]] | None = None,
    withheld: Collection[int] = (),
    normalised: Mapping[str, Normalised] | None = None,
) -> dict[str, Any]:
    """One test, in columns. `beside` has a system's further texts. No withheld line is in it."""
    kept = [at for at in range(len(test_set.source)) if at not in withheld]
    rows = {at: row for row, at in enumerate(kept)}
    flags = [flag for flag in results.rows.flags if flag.test == results.test]
    decimals, given = _decimals(results), normalised or {}

    def shown(column: Sequence[Any] | None) -> list[Any] | None:
        return None if column is None else [column[at] for at in kept]

    def scores(system: str, ending: str) -> dict[str, list[Any] | None]:
        keys = {name: Key(system, name + ending) for name in decimals}
        return {
            name: shown(_line_scores(results.counts.statistics[key][0], decimals[name]))
            for name, key in keys.items()
            if key in results.counts
        }

    def of_system(system: str, run: str) -> dict[str, Any]:
        raised = (flag for flag in flags if flag.system == run and flag.line - 1 in rows)
        return {
            "name": system,
            "normaliser": given[system].normaliser if system in given else None,
            "output": shown(test_set.outputs[run]),
            "clean": shown(test_set.clean_outputs.get(run)),
            "beside": {name: shown(text) for name, text in (beside or {}).get(system, {}).items()},
            "scores": scores(system, ""),
            "cleanScores": scores(system, CLEAN),
            "flags": [(rows[flag.line - 1], flag.flag, flag.detail) for flag in raised],
        }

    groups = labelled_lines(test_set) | test_set.subsets | dict(results.facts.bands)
    return {
        "key": test_set.name,
        "name": results.title,
        "numbers": [at + 1 for at in kept],
        "source": shown(test_set.source),
        "clean": shown(test_set.clean_source),
        "isEstimated": results.facts.is_estimated,
        "normalised": {normaliser: shown(lines) for normaliser, lines in given.values()},
        "references": [*map(shown, test_set.references)],
        "groups": {name: [rows[at] for at in ats if at in rows] for name, ats in groups.items()},
        "systems": [of_system(system, test_set.runs[system][0]) for system in results.systems],
        "metrics": [
            {"name": name, "label": metric.label, "sign": metric.sign, "decimals": decimals[name]}
            for name, metric in zip(decimals, map(results.metric, decimals), strict=True)
        ],
        "causes": CAUSES,
        "causeOf": {flag: cause_of(flag) for flag in FLAGS},
    }


def _decimals(results: Results) -> dict[str, int]:
    """The metrics that mean something on a single line, and the decimals that each is shown to."""
    decimals = {"chrf": 0} | {
        name: len(format(0, results.style(name)).partition(".")[2])
        for name in results.facts.line_metrics
    }
    return {name: places for name, places in decimals.items() if name in results.metrics}


def _line_scores(statistics: Statistics, decimals: int) -> list[float | None]:
    """A line whose statistics are all zero was not scored, as it lacks a reference or a rating."""
    values = statistics.metric.scores(statistics.rows).round(decimals).tolist()
    are_scored = map(any, statistics.rows.tolist())
    return [v if is_scored else None for v, is_scored in zip(values, are_scored, strict=True)]


def browser(tests: list[dict[str, Any]], seeds: int, notes: Iterable[str] = ()) -> str:
    """The sentences are compressed and in Base64, so that none can be read as markup."""
    if seeds > 1:
        notes = ["The outputs shown are the first seed's.", *notes]
    text = json.dumps(tests, ensure_ascii=False, separators=(",", ":"))
    packed = gzip.compress(text.encode(), compresslevel=4, mtime=0)
    return render("sentences.html", notes=notes, packed=packed) if tests else ""
