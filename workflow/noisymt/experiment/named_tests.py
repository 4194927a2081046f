"""A test that has a name in `noisymt tests`, and no corpus in the file, written out in full."""

from typing import Any

from noisymt.core.errors import InputError
from noisymt.core.settings import mapping, merged
from noisymt.core.validation import read_yaml
from noisymt.corpora.named import CATALOGUE, catalogue, checked_slice, in_sacrebleu, name_and_rows
from noisymt.text.language_names import code_of

_READINGS = ("labels", "documents", "clean_reference")
_TEST_KEYS = (*_READINGS, "blind")


def with_named_tests(experiment: Any, file: str) -> Any:
    tests, corpora = (mapping(mapping(experiment).get(key)) for key in ("tests", "corpora"))
    for name in [name for name in tests if name not in corpora]:
        added: dict[str, Any] = {"sources": {}, "corpora": {name: {"sacrebleu": name}}}
        unsliced, rows = name_and_rows(name)
        if test := catalogue().tests.get(unsliced):
            whole = read_yaml(CATALOGUE)
            entry, pair = whole["tests"][unsliced], [test.languages.source, test.languages.target]
            if rows:
                checked_slice(f"{file}: tests.{name}", rows, test.lines)
                entry = _sliced(entry, rows)
            added = {
                "sources": {source: whole["sources"][source] for source in test.named("source")},
                "corpora": {name: {"read": entry["read"]}},
                "tests": {name: {key: entry[key] for key in _TEST_KEYS if key in entry}},
            }
        elif posts := catalogue().normaliser_tests.get(unsliced):
            pair = [posts.language]
            if rows:
                checked_slice(f"{file}: tests.{name}", rows, posts.lines)
            train, sources = f"{unsliced}-train", read_yaml(CATALOGUE)["sources"]
            added["sources"] = {source: sources[source] for source in (posts.dev, posts.train)}
            added["corpora"] = {name: _corrected_posts(posts.dev, rows)}
            if train not in corpora:
                added["corpora"][train] = _corrected_posts(posts.train, [])
        elif sacrebleu_test := in_sacrebleu(unsliced):
            pair = sacrebleu_test.pair.split("-")[:2]
        else:
            continue
        declared = [
            str(mapping(experiment.get("languages")).get(key)) for key in ("source", "target")
        ]
        if any(code_of(a) not in ("", code_of(b)) for a, b in zip(declared, pair, strict=False)):
            raise InputError(
                f"{file}: tests.{name}: it is from {' to '.join(pair)}, unlike `languages`."
            )
        for source in added["sources"].keys() & mapping(experiment.get("sources")):
            if experiment["sources"][source] != added["sources"][source]:
                raise InputError(f"{file}: sources.{source}: the test {name} needs this name.")
        experiment = merged(added, experiment)
    return experiment


def _sliced(entry: Any, rows: list[int]) -> Any:
    part = {key: {"rows": rows} for key in _READINGS if key in entry}
    return merged(entry, part | {"read": {column: {"rows": rows} for column in entry["read"]}})


def _corrected_posts(source: str, rows: list[int]) -> Any:
    entry = {"read": {column: {"source": source, "field": column} for column in ("noisy", "clean")}}
    return _sliced(entry, rows) if rows else entry
