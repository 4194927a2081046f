import json
from pathlib import Path

import jsonschema
import pytest

from helpers import save
from noisymt.core.errors import InputError
from noisymt.core.paths import RESOURCES, shipped
from noisymt.core.validation import parse_yaml, validate
from noisymt.experiment.load import find_experiment, load_experiment
from noisymt.pipeline.freshness.run import begin
from noisymt.systems.command import Command

BASE = """\
languages: {source: French, target: English}
slang: slang.yaml
sources:
  text: {path: text.tsv}
corpora:
  pairs: {read: {clean: {source: text, field: 1}, target: {source: text, field: 2}}}
  held: {concat: [pairs], sample: {rows: 5}}
  other: {concat: [pairs], sample: {rows: 6}}
tests: {held: {noise_rates: [0.1, 0.2]}, other: {}}
comparison: {train: pairs, size: toy}
systems:
  seq2seq: {training: {updates: 7}}
  big: {extends: transformer, size: laptop, training: {rivals: 50}, decoding: {beam: 3}}
  short: {extends: big, training: {updates: 9}}
  t5: {kind: pretrained, model: {folder: model}, decoding: {prefix: "Translate: "}}
  program: {kind: command, run: [sh, run.sh]}
tables:
  parts:
    kind: ablation
    title: T
    system: short
    changes: {greedy: {decoding: {beam: 1}}, wide: {decoding: {beam: 9}}}
claims: {wins: {says: S, tests: [held], above: {big: [pbsmt]}}}
targets: {one: {systems: [big]}}
"""
CHILD = "extends: base/base.yaml\n"


@pytest.fixture
def load(tmp_path):
    """Loads a file that lies one folder above the base. Both folders have every named file."""
    for folder in (tmp_path, tmp_path / "base"):
        for name in ("text.tsv", "run.sh", "model/config.json"):
            save(folder / name, "")
        save(folder / "slang.yaml", "{}")
    save(tmp_path / "base/base.yaml", BASE)
    return lambda text: load_experiment(save(tmp_path / "mine.yaml", text))


def test_one_key_changes_a_shipped_experiment_and_nothing_else(load):
    mine, laptop = load("{extends: laptop, seeds: 3}"), load_experiment(find_experiment("laptop"))
    assert mine.replicas("vanilla") == ["vanilla", "vanilla-seed2", "vanilla-seed3"]
    assert load("{extends: laptop}").as_json() == laptop.as_json()
    assert "extends" not in laptop.as_json()
    assert load("{extends: demo}").sources["grammar"].path.samefile(RESOURCES / "demo-grammar.yaml")


def test_a_derived_system_keeps_nested_keys(load):
    mine = load(CHILD + "systems: {shielded: {extends: t5, decoding: {spans: true}}}")
    decoding = mine.systems["shielded"].decoding
    assert (decoding.prefix, decoding.spans) == ("Translate: ", True)
    assert not mine.systems["t5"].decoding.spans


def test_a_change_reaches_derived_systems_and_their_ablations(load):
    systems = load(CHILD + "systems: {big: {size: base}, last: {extends: short-greedy}}").systems
    for name, beam in {"short": 3, "short-greedy": 1, "last": 1}.items():
        system = systems[name]
        assert (system.model.layers, system.training.updates, system.decoding.beam) == (6, 9, beam)


def test_a_standard_system_changes_what_extends_it_but_no_other_standard_one(load):
    systems = load(CHILD + "systems: {transformer: {max_pieces: 33}, pbsmt: {shards: 3}}").systems
    assert [systems[name].max_pieces for name in ("short", "robust-transformer")] == [33, 70]
    assert systems["robust"].shards != 3


def test_files_chain_and_lists_are_replaced(load, tmp_path):
    middle = "{extends: ../base/base.yaml, seed: 4, tests: {held: {noise_rates: [0.3]}}}"
    save(tmp_path / "middle/middle.yaml", middle)
    mine = load("{extends: middle/middle.yaml, tests: {held: {blind: true}}}")
    assert (mine.seed, mine.tests["held"].noise_rates, mine.tests["held"].blind) == (4, [0.3], True)
    assert mine.sources["text"].path.samefile(tmp_path / "base/text.tsv")


DROPS = """\
tests: {other: null}
corpora: {other: {concat: null, sample: null, read: {noisy: {source: text, field: 1}}}}
systems: {t5: null, seq2seq: null, robust: null, short: {training: {rivals: null, updates: null}}}
tables: {chrf: null, parts: {changes: {wide: null}}}
claims: {wins: null}
targets: {one: null}
"""


def test_null_drops_an_entry_and_unsets_a_key(load):
    mine = load(CHILD + DROPS)
    kept = {"pbsmt", "transformer", "robust-transformer", "big", "short", "short-greedy", "program"}
    assert set(mine.systems) == kept
    assert (list(mine.tests), list(mine.tables)) == (["held"], ["bleu", "noise", "parts"])
    assert mine.claims == mine.targets == {}
    assert mine.columns("other") == {"noisy"}
    training = mine.systems["short"].training
    assert (training.rivals, training.updates) == (None, 7500)  # Its size has 900 rivals.


def test_the_schema_takes_a_partial_file():
    schema = json.loads((RESOURCES / "experiment.schema.json").read_text())
    for text in (BASE, CHILD + DROPS, "{extends: laptop, seeds: 3}"):
        jsonschema.validate(parse_yaml(text, "text"), schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"systems": {"b": {"extends": "a", "decodng": {}}}}, schema)


def test_a_path_starts_from_the_file_that_gives_it(load, tmp_path):
    def folders(text):
        mine = load(CHILD + text)
        files = [mine.slang, mine.sources["text"].path, mine.systems["b"].model.folder]
        places = [*(file.parent for file in files), mine.systems["c"].workplace]
        return [place.relative_to(tmp_path) for place in places]

    inherited = """\
sources: {text: {credit: Me}}
systems: {b: {extends: t5, decoding: {beam: 2}}, c: {extends: program, version: "2"}}
"""
    restated = """\
slang: slang.yaml
sources: {text: {path: text.tsv}}
systems: {b: {extends: t5, model: {folder: model}}, c: {extends: program, run: [sh, run.sh]}}
"""
    assert folders(inherited) == [Path("base")] * 4
    assert folders(restated) == [Path()] * 4


def test_a_path_in_an_ablation_starts_from_its_own_file(load, tmp_path):
    changes = "{new: {run: [sh, run.sh, new]}, slow: {timeout: 9}}"
    table = f"{{kind: ablation, title: T, system: program, changes: {changes}}}"
    systems = load(CHILD + f"tables: {{runs: {table}}}").systems
    assert systems["program-new"].own_files()[0] == tmp_path / "run.sh"
    assert systems["program-slow"].own_files()[0] == tmp_path / "base/run.sh"


def test_a_run_sees_the_base_and_its_files(load, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    load(CHILD)
    digests = [begin({"experiment": "mine.yaml"}).digest]
    for file, text in {"base.yaml": BASE + "seed: 2", "run.sh": "cat"}.items():
        save(tmp_path / "base" / file, text)
        digests.append((run := begin({"experiment": "mine.yaml"})).digest)
    assert len(set(digests)) == 3
    assert json.loads(run.plan.access("program"))["workplace"] == "base"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("extends: latpop", "extends: there is no file .*latpop, .* did you mean 'laptop'"),
        ("extends: [laptop, demo]", "extends: give one shipped experiment's name"),
        ("extends: text.tsv", "extends: .*text.tsv is not an experiment file"),
        ("extends: base/../mine.yaml", r"extends: a file may not extend itself \(.*mine.yaml ext"),
        (CHILD + "systems: {bgi: null}", "systems.bgi: it is empty, .* did you mean 'big'"),
        (CHILD + "systems: {big: null}", "systems.short.extends: there is no system 'big'"),
        (CHILD + "systems: {b: {extends: shrt}}", "systems.b.extends: .* did you mean 'short'"),
        (CHILD + "systems: {b: {extends: [big]}}", "systems.b.extends: give the name of one"),
        (CHILD + "systems: {b: {extend: big, kind: http}}", "did you mean 'extends'"),
        (CHILD + "systems: {big: {extends: short}}", r"\(big extends short extends big\)"),
        (CHILD + "tests: {held: null}", "which extends .*base.yaml: claims.wins.tests: there is"),
        (CHILD + "tables: {parts: {changes: {wide: {extends: big}}}}", "always extends 'short'"),
    ],
)
def test_a_mistake_is_named(load, tmp_path, text, message):
    with pytest.raises(InputError, match=message) as error:
        load(text)
    assert str(error.value).startswith(str(tmp_path / "mine.yaml"))


def test_a_system_outside_an_experiment_has_nothing_to_extend():
    with pytest.raises(InputError, match="extends: only a system in an experiment file"):
        validate(Command, {"kind": "command", "run": ["cat"], "extends": "a"}, "SYSTEM")


def merging(system):
    anchored = BASE.replace("t5: {", "t5: &t5 {").replace("big: {", "big: &big {")
    return anchored.replace("  program:", f"  b: {system}\n  program:")


def test_yamls_merge_key_may_not_take_a_models_task_away_unseen(load, tmp_path):
    old = merging("{<<: *t5, decoding: {spans: true}}")
    with pytest.raises(InputError, match=r"systems\.b: .* lose its decoding\.prefix; .*`extends"):
        load(old)
    save(tmp_path / "base/base.yaml", old)
    with pytest.raises(InputError, match=r"base\.yaml: systems\.b: "):
        load(CHILD)
    assert load(CHILD + "systems: {b: {decoding: {prefix: P}}}").systems["b"].decoding.prefix == "P"
    assert "b" not in load(CHILD + "systems: {b: null}").systems


@pytest.mark.parametrize(
    ("system", "prefix"),
    [
        ("{<<: *t5, max_pieces: 20}", "Translate: "),
        ("{<<: *t5, decoding: {}}", ""),
        ("{<<: *t5, decoding: {spans: true, prefix: ''}}", ""),
    ],
)
def test_yamls_merge_key_keeps_its_meaning(load, caplog, system, prefix):
    assert load(merging(system)).systems["b"].decoding.prefix == prefix
    assert not caplog.messages


@pytest.mark.parametrize(
    ("system", "lost", "default"),
    [
        ("{<<: *big, decoding: {spans: true}}", "beam", 5),
        ("{<<: [*t5], model: {name: other}, decoding: {beam: 2}}", "prefix", ""),
    ],
)
def test_any_other_key_that_yamls_merge_key_drops_is_named(load, caplog, system, lost, default):
    assert getattr(load(merging(system)).systems["b"].decoding, lost) == default
    [warning] = caplog.messages
    assert "systems.b" in warning and f"decoding.{lost};" in warning


@pytest.mark.parametrize("name", shipped("experiments"))
def test_no_shipped_experiment_loses_a_key_to_yamls_merge_key(name, caplog):
    assert load_experiment(find_experiment(name)).systems
    assert not caplog.messages
