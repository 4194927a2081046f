"""Kept answers never outlive their system, and those of the first release stay usable."""

import random
import shutil
import sys

import pytest

from helpers import lines, save
from noisymt.core.errors import InputError
from noisymt.core.paths import ROOT
from noisymt.systems.lines.answers import Answers
from noisymt.systems.lines.backend import Answer, Backend
from noisymt.systems.lines.usage import why_outdated
from outside import outside, translated

LINES = [f"Line {number}" for number in range(100)]
WITH_A_MODULE = """
import sys
from engine import translate
for place, line in enumerate(sys.stdin):
    open("asked", "a").write(line)
    print(translate(line.strip(), place))
"""


def asked(place, keys, texts=LINES):
    """The outputs, and how many answers were reused."""
    translator = outside(place, keys)
    return list(translator.translate(texts)), translator.answers.usage.counts["answers_reused"]


def program(place, expression):
    save(place / "mt.py", WITH_A_MODULE)
    save(place / "engine.py", f"def translate(line, place): return {expression}")
    return {"kind": "command", "run": [sys.executable, "-B", "mt.py"]}


def test_a_changed_module_is_noticed_and_its_answers_come_back_with_it(tmp_path):
    upper, lower = [*map(str.upper, LINES)], [*map(str.lower, LINES)]
    assert asked(tmp_path, program(tmp_path, "line.upper()")) == (upper, 0)
    assert asked(tmp_path, program(tmp_path, "line.upper()")) == (upper, 100)
    assert len(lines(tmp_path / "asked")) == 100 + 8
    assert asked(tmp_path, program(tmp_path, "line.lower()")) == (lower, 0)
    assert len(lines(tmp_path / "asked")) == 108 + 100 + 24
    assert asked(tmp_path, program(tmp_path, "line.upper()")) == (upper, 100)
    assert asked(tmp_path, program(tmp_path, "line.lower()")) == (lower, 100)
    assert len([*tmp_path.glob("answers/*.sqlite")]) == 2


def test_a_program_whose_answers_depend_on_their_batch_is_the_same(tmp_path):
    keys = program(tmp_path, "f'{line} {place}'")
    outputs, _ = asked(tmp_path, keys)
    assert asked(tmp_path, keys) == (outputs, 100)


def test_a_program_that_no_longer_runs_gets_no_old_answers(tmp_path):
    asked(tmp_path, program(tmp_path, "line"))
    with pytest.raises(InputError, match="ZeroDivisionError"):
        asked(tmp_path, program(tmp_path, "1 / 0"))


def test_new_lines_are_not_added_to_the_answers_of_another_version(tmp_path, server):
    translated(tmp_path, server.keys(), LINES[:50])
    server.translate = str.lower
    translated(tmp_path, server.keys(), LINES[50:])
    server.translate = str.upper
    assert asked(tmp_path, server.keys()) == ([*map(str.upper, LINES)], 50)


@pytest.mark.parametrize("count", [1, 100])
def test_a_server_that_names_another_model_has_changed_even_if_it_samples(tmp_path, server, count):
    keys = server.keys(request={"temperature": 1})
    outputs, _ = asked(tmp_path, keys, LINES[:count])
    assert asked(tmp_path, keys, LINES[:count]) == (outputs, count)
    server.model = "toy-2"
    later, reused = asked(tmp_path, keys, LINES[:count])
    assert not reused and set(outputs).isdisjoint(later)


def test_a_server_that_drifts_on_some_lines_is_the_same(tmp_path, server):
    """llama.cpp does so at temperature 0, and repeats its new answers from its cache."""
    outputs, _ = asked(tmp_path, server.keys())
    server.translate = lambda text: text if int(text.split()[1]) % 6 == 0 else text.upper()
    random.seed(1)
    for _ in range(10):
        assert asked(tmp_path, server.keys()) == (outputs, 100)


def test_a_program_that_changes_on_some_lines_has_changed(tmp_path):
    asked(tmp_path, program(tmp_path, "line"))
    random.seed(1)
    outputs, reused = asked(tmp_path, program(tmp_path, "line.replace('1', 'I').replace('2', 'Z')"))
    assert (outputs[12], reused) == ("Line IZ", 0)


def test_an_open_system_is_checked_for_each_text_that_reuses_answers(tmp_path, server):
    translator = outside(tmp_path, server.keys())
    assert [next(translator.translate([text])) for text in "aB"] == [*"AB"]
    assert len(server.requests) == 2
    server.translate = str.lower
    assert list(translator.translate([*"aB"])) == [*"ab"]


def test_a_text_is_not_finished_by_another_version(tmp_path):
    keys = program(tmp_path, "line.upper()") | {"lines_at_once": 50}
    outputs = outside(tmp_path, keys).translate(LINES)
    assert next(outputs) == "LINE 0"
    translated(tmp_path, program(tmp_path, "line.lower()"), LINES[:1])
    with pytest.raises(InputError, match="has changed in the middle of a text"):
        list(outputs)


def test_a_lower_token_limit_is_no_change(tmp_path, server):
    translated(tmp_path, server.keys(), "a")
    server.faults = {"a": ["cut"] * 2}
    assert asked(tmp_path, server.keys(request={"max_tokens": 2}), ["a"]) == (["A"], 1)


def test_a_server_that_is_away_keeps_its_answers_and_is_said_to_be_unchecked(tmp_path, server):
    translated(tmp_path, server.keys(), "a")
    server.faults = {"a": [404] * 2}
    translator = outside(tmp_path, server.keys())
    assert list(translator.translate(["a"])) == ["A"]
    [doubt] = translator.answers.usage.doubts("mt")
    assert "1 of its answers were reused without a check" in doubt
    with pytest.raises(InputError, match="status 404"):
        translated(tmp_path, server.keys(), "ab")
    assert "b" not in server.asked()


def test_replies_that_name_two_models_are_told_of(tmp_path, server):
    def rename(text):
        server.model = f"toy-{text}"
        return text

    server.translate = rename
    translator = outside(tmp_path, server.keys(requests_at_once=1))
    list(translator.translate([*"12"]))
    [doubt] = translator.answers.usage.doubts("mt")
    assert doubt == "The answers of mt name more than one model: toy-1 (1), toy-2 (1)."


class Sampler(Backend):
    """Each of ten words is drawn anew at the rate `noise`. A `version` has four of its own."""

    identity = "sampler"

    def __init__(self, noise, generator):
        self.noise, self.generator, self.version, self.asked = noise, generator, "a", 0

    def answer(self, texts, keep):
        self.asked += len(texts)
        usual = [*"uvwxyz", *(f"{self.version}{place}" for place in range(4))]
        keep({text: Answer(" ".join(map(self._drawn, usual))) for text in texts})

    def _drawn(self, word):
        is_drawn = self.generator.random() < self.noise
        return f"{word}_{self.generator.randrange(3)}" if is_drawn else word


@pytest.mark.parametrize("noise", [0.005, 0.05, 0.3])
def test_sampling_is_no_change_but_a_change_under_it_is_noticed(tmp_path, noise):
    random.seed(1)
    alarms = misses = checked = 0
    for trial in range(50):
        sampler = Sampler(noise, random.Random(trial))
        answers = Answers("mt", sampler, tmp_path / str(trial), may_change=True)
        answers.to(LINES)
        sampler.may_drift = bool(trial % 2)
        alarms += answers.check()
        checked += sampler.asked - len(LINES)
        sampler.version = "b"
        misses += not answers.check()
    assert alarms <= 2 and misses <= 2 and checked / 50 < 35


def test_answers_of_the_first_release_are_used_but_not_its_mistakes(tmp_path, server):
    """That release wrote this file, for a server at this address, which is not called here."""
    [kept] = (ROOT / "tests/inputs/answers-9414e20").iterdir()
    then = outside(tmp_path, server.keys(url="http://127.0.0.1:34083/v1")).answers.own
    assert then.current().file.name == kept.name
    (tmp_path / "answers").mkdir()
    shutil.copy(kept, outside(tmp_path, server.keys()).answers.own.current().file)
    good = ["gemma", "mistral", *(f"line {number}" for number in range(40))]
    wrong = ["failed", "cut", "unended", "café"]
    assert asked(tmp_path, server.keys(), good + wrong) == ([*map(str.upper, good + wrong)], 42)
    assert len(server.requests) == 8 + len(wrong)


def test_a_translation_is_outdated_by_its_release_or_by_another_store(tmp_path, server):
    folder, usage = tmp_path / "answers", save(tmp_path / "usage.json", '{"answers": 1}')
    assert "did not check its answers" in why_outdated(usage, folder)
    translator = outside(tmp_path, server.keys())
    list(translator.translate(["a"]))
    translator.answers.usage.write(usage, [*translator.answers.used.values()])
    assert not why_outdated(usage, folder)
    shutil.rmtree(folder)
    assert not why_outdated(usage, folder)
    translated(tmp_path, server.keys(), "b")  # Nothing shows that this is the same system.
    assert "were deleted" in why_outdated(usage, folder)
