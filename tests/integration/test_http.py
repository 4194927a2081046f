"""The kind `http`, against a local server that fails in every way that real ones do."""

import random
from concurrent.futures import as_completed
from itertools import islice

import pytest

from noisymt.core.errors import InputError
from noisymt.systems.lines import server as client
from outside import outside

KEY = "sk-a-secret/of-some-length"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr(client, "FIRST_WAIT", 0.01)


def translated(place, keys, lines):
    return list(outside(place, keys).translate([*lines]))


def test_no_line_is_lost_repeated_or_out_of_order(tmp_path, server):
    generator, texts = random.Random(1), [f"line {n}" for n in range(60)]
    faults = ["stall", "trickle", "drop", "half", "no-choice", 500, 503]
    met = {text: generator.choices(faults, k=generator.randrange(3)) for text in texts}
    met |= {"line 7": [429], "line 8": ["empty"]}
    server.faults = {text: [*own] for text, own in met.items()}
    lines = [*texts, "", *texts[::7], " "]
    translator = outside(tmp_path, server.keys(timeout=1.5, requests_at_once=16))
    assert list(translator.translate(lines)) == [line.upper().strip() for line in lines]
    assert server.asked() == {text: len(own) + 1 for text, own in met.items()}
    usage = translator.answers.usage
    assert (usage["answers"], usage["tokens_read"], usage["tokens_written"]) == (60, 183, 122)


def test_retry_after_holds_back_every_request(tmp_path, server):
    server.faults = {"a": [429]}
    assert translated(tmp_path, server.keys(requests_at_once=1), "ab") == ["A", "B"]
    first, *later = (request["at"] for request in server.requests)
    assert min(later) - first >= 1


def test_requests_at_once_is_reached_and_never_passed(tmp_path, server):
    server.delay = 0.3
    translated(tmp_path, server.keys(requests_at_once=3), "abcdefghi")
    assert server.most_waiting == 3


def test_a_refusal_and_a_twice_empty_reply_are_the_systems_answers(tmp_path, server):
    server.faults = {"a": ["refuse"], "b": ["empty", "empty"], "c": ["lines"]}
    assert translated(tmp_path, server.keys(), "abc") == ["I cannot help with that.", "", "ONE TWO"]


def test_reasoning_is_no_part_of_a_translation(tmp_path, server):
    server.faults = {"a": ["think"]}
    assert translated(tmp_path, server.keys(), ["a", "b </think> c"]) == ["A", "B </THINK> C"]


def test_a_filtered_line_is_asked_once_and_through_no_proxy(tmp_path, server, monkeypatch):
    monkeypatch.setenv("http_proxy", server.url.removesuffix("/v1"))
    server.faults = {"a": ["filter"]}
    assert translated(tmp_path, server.keys(), "a") == [""]
    assert [request["path"] for request in server.requests] == ["/v1/chat/completions"]


def test_ctrl_c_loses_no_reply(tmp_path, server, monkeypatch):
    def interrupted(asked):
        yield from islice(as_completed(asked), 5)
        raise KeyboardInterrupt

    server.delay, lines = 0.05, [f"line {n}" for n in range(60)]
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(client, "as_completed", interrupted)
        translated(tmp_path, server.keys(), lines)
    assert len(server.requests) < len(lines)
    assert translated(tmp_path, server.keys(), lines) == [*map(str.upper, lines)]
    assert server.asked() == dict.fromkeys(lines, 1)


def test_a_failure_stops_the_job_and_the_finished_lines_are_not_asked_again(tmp_path, server):
    server.faults, keys = {"c": [500] * 3}, server.keys(retries=2, requests_at_once=1)
    with pytest.raises(InputError, match=r"failed 3 times on 'c': status 500.*lines are kept"):
        translated(tmp_path, keys, "abcd")
    assert translated(tmp_path, keys, "abcd") == [*"ABCD"]
    assert server.asked() == {"a": 1, "b": 1, "c": 4, "d": 1}


def test_a_cut_reply_is_never_a_translation(tmp_path, server):
    server.faults, lines = {"long one": ["cut"]}, ["a", "long one", "b"]
    with pytest.raises(InputError, match="1 of 3 replies were cut"):
        translated(tmp_path, server.keys(), lines)
    for _ in range(2):
        assert translated(tmp_path, server.keys(cut_replies="blank"), lines) == ["A", "", "B"]
    more = server.keys(cut_replies="blank", request={"max_tokens": 900})
    assert translated(tmp_path, more, lines) == ["A", "LONG ONE", "B"]
    assert server.asked() == {"a": 1, "long one": 2, "b": 1}


@pytest.mark.parametrize(
    ("change", "requests"),
    [
        ({"model": "other"}, 2),
        ({"version": "2"}, 2),
        ({"prompt": "{text}."}, 2),
        ({"instructions": "Be brief."}, 2),
        ({"examples": [["x", "y"]]}, 2),
        ({"request": {"temperature": 1}}, 2),
        ({"timeout": 9, "requests_at_once": 2, "decoding": {"spans": True}}, 1),
    ],
)
def test_only_what_shapes_an_answer_makes_another_system(tmp_path, server, change, requests):
    for keys in (server.keys(), server.keys(**change)):
        translated(tmp_path, keys, ["word"])
    assert len(server.requests) == requests


def test_a_request_has_the_prompt_and_the_examples(tmp_path, server):
    asking = {"prompt": "To {target}: {text}", "instructions": "You know {source}."}
    translated(tmp_path, server.keys(**asking, examples=[["yes", "ja"]]), ["{source} {0}"])
    [request] = server.requests
    assert [tuple(message.values()) for message in request["body"]["messages"]] == [
        ("system", "You know English."),
        ("user", "To German: yes"),
        ("assistant", "ja"),
        ("user", "To German: {source} {0}"),
    ]
    assert request["body"]["temperature"] == 0


def test_a_key_comes_only_from_its_variable_and_is_kept_nowhere(tmp_path, server, monkeypatch):
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    translated(tmp_path, server.keys(), "a")
    keys = server.keys(key_variable="MY_KEY")
    with pytest.raises(InputError, match="set the environment variable MY_KEY"):
        translated(tmp_path, keys, "b")
    monkeypatch.setenv("MY_KEY", KEY)
    server.faults = {"b": ["echo"], "c": [401]}
    assert translated(tmp_path, keys, "b") == ["You sent Bearer [key]"]
    with pytest.raises(InputError, match=r"status 401.*Bearer \[key\]"):
        translated(tmp_path, keys, "c")
    assert [request["key"] for request in server.requests] == [None, *[f"Bearer {KEY}"] * 2]
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*.*"))


@pytest.mark.parametrize("wrong", [{"key_variable": KEY}, {"url": f"http://me:{KEY[:11]}@a/v1"}])
def test_a_key_in_the_wrong_place_is_refused_without_being_shown(tmp_path, server, wrong):
    with pytest.raises(InputError) as refused:
        outside(tmp_path, server.keys(**wrong))
    assert KEY[:11] not in str(refused.value)
