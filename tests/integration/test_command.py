"""The kind `command`, and the leave that a folder needs to run a program."""

import json
import sys

import psutil
import pytest

import noisymt as package
from helpers import lines, noisymt, save
from noisymt.core.errors import InputError
from outside import make_folder, outside

SHOUT = """
import sys
for line in sys.stdin.buffer:
    open("asked", "ab").write(line)
    sys.stdout.buffer.write(line.upper())
"""


def program(place, code, **keys):
    save(place / "mt.py", code)
    return outside(place, {"kind": "command", "run": [sys.executable, "mt.py"], **keys})


def test_each_answer_is_kept_until_the_program_changes(tmp_path):
    assert list(program(tmp_path, SHOUT).translate(["a", "", "b é", "a"])) == ["A", "", "B é", "A"]
    assert list(program(tmp_path, SHOUT).translate(["c", "a"])) == ["C", "A"]
    assert lines(tmp_path / "asked") == ["a", "b é", "a", "b é", "c"]  # With the check's two.
    list(program(tmp_path, SHOUT, version="2").translate(["a"]))
    list(program(tmp_path, f"{SHOUT}# changed").translate(["a"]))
    assert lines(tmp_path / "asked")[5:] == ["a", "a"]


def test_a_program_on_the_path_and_a_file_after_an_equals_sign_count(tmp_path, monkeypatch):
    def translated(script, words):
        save(tmp_path / "bin/my-mt", f'#!/bin/sh\n{script} "${{1#*=}}"').chmod(0o755)
        save(tmp_path / "words", words)
        keys = {"kind": "command", "run": ["my-mt", "--model=words"]}
        return next(outside(tmp_path, keys).translate(["a"]))

    monkeypatch.setenv("PATH", str(tmp_path / "bin"), prepend=":")
    changes = [("cat", "one\n"), ("cat", "two\n"), ("sed s/t/T/", "two\n")]
    assert [translated(*change) for change in changes] == ["one", "two", "Two"]


def test_a_number_that_yaml_may_have_rewritten_is_refused(tmp_path):
    with pytest.raises(InputError, match=r"put 1\.1 in quotes"):
        outside(tmp_path, {"kind": "command", "run": ["my-mt", 1.10]})


def test_there_is_no_shell(tmp_path):
    words = "$(touch made); * 'x'"
    run = [sys.executable, "-c", "import sys; print(sys.argv[1], input())", words]
    translator = outside(tmp_path, {"kind": "command", "run": run})
    assert list(translator.translate(["`touch made`"])) == [f"{words} `touch made`"]
    assert not (tmp_path / "made").exists()
    with pytest.raises(InputError, match=r"no shell, so give a list: \[my-mt, -x\]"):
        outside(tmp_path, {"kind": "command", "run": "my-mt -x"})


@pytest.mark.parametrize(
    ("code", "message"),
    [
        ("print('one')", "read 2 lines, and wrote 1. Its last words: one"),
        ("while True: print('y')", "more lines than the 2 that it read"),
        ("print('a\\nb'); raise SystemExit('no model')", "status 1. Its last words: no model"),
        ("import os; os.write(1, b'caf\\xe9\\nb\\n')", "wrote bad output.*line 1"),
    ],
)
def test_a_fault_shows_the_programs_last_words_and_keeps_nothing(tmp_path, code, message):
    for _ in range(2):
        with pytest.raises(InputError, match=message):
            list(program(tmp_path, code).translate(["a", "b"]))


def test_a_stalled_program_is_stopped_with_what_it_started(tmp_path):
    code = """
import subprocess, sys
child = subprocess.Popen(["sleep", "60"])
print("waiting for", child.pid, file=sys.stderr, flush=True)
child.wait()
"""
    with pytest.raises(InputError, match=r"stalled.*after 0 of 1 lines.*waiting for") as stalled:
        list(program(tmp_path, code, timeout=3).translate(["a"]))
    child = int(str(stalled.value).split()[-1])
    alive = psutil.wait_procs([p for p in psutil.process_iter() if p.pid == child], 1)[1]
    assert all(process.status() == psutil.STATUS_ZOMBIE for process in alive)


def test_batches_that_ended_well_outlast_a_later_failure(tmp_path):
    code = f"{SHOUT}    assert line != b'c\\n' or __import__('os').path.exists('mended')"
    with pytest.raises(InputError, match="AssertionError"):
        list(program(tmp_path, code, lines_at_once=2).translate(["a", "b", "c"]))
    save(tmp_path / "mended", "")
    assert list(program(tmp_path, code, lines_at_once=2).translate(["a", "b", "c"])) == [*"ABC"]
    assert sorted(lines(tmp_path / "asked")) == [*"aabbcc"]  # The check asks `a` and `b`.


@pytest.mark.parametrize("is_undone_at_once", [False, True])
def test_nothing_is_kept_from_a_batch_during_which_the_program_changed(tmp_path, is_undone_at_once):
    code = f"""
import os, pathlib, sys
me, line = pathlib.Path(__file__), input()
if line == "b" and not os.path.exists("edited"):
    code = me.read_text()
    me.write_text("An idea.")
    if {is_undone_at_once}:
        me.write_text(code)
    open("edited", "w")
    line = "wrong"
print(line.upper())
"""
    with pytest.raises(InputError, match=r"mt\.py has changed while it was in use"):
        list(program(tmp_path, code, lines_at_once=1).translate([*"ab"]))
    translator = program(tmp_path, code, lines_at_once=1)
    assert list(translator.translate([*"ab"])) == [*"AB"]
    assert translator.answers.usage.counts["answers_reused"] == 1


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(InputError, match="the program no-such-mt could not start"):
        list(outside(tmp_path, {"kind": "command", "run": ["no-such-mt"]}).translate(["a"]))


def test_a_folder_runs_and_calls_nothing_without_leave(tmp_path, server, own_cache):
    made = tmp_path / "made"
    run = [sys.executable, "-c", f"open({str(made)!r}, 'w'); print(input().upper())"]
    make_folder(tmp_path / "program", {"kind": "command", "run": run})
    make_folder(tmp_path / "served", server.keys())
    for name, shown in {"program": json.dumps(run), "served": server.url}.items():
        refused = noisymt("translate", tmp_path / name, stdin="a\n")
        assert refused.returncode and shown in refused.stderr and "--allow-calls" in refused.stderr
        with pytest.raises(InputError, match="allow_calls=True"):
            package.load(tmp_path / name)
    assert not made.exists() and not server.requests
    assert noisymt("translate", tmp_path / "program", "--allow-calls", stdin="a\n").stdout == "A\n"
    assert list(package.load(tmp_path / "served", allow_calls=True).translate(["b"])) == ["B"]
