"""The kind `http`, against a local server that fails in every way that real ones do."""

import base64
import gzip
import html
import json
import random
import subprocess
import sys
import time
import tracemalloc
from concurrent.futures import as_completed
from itertools import islice
from urllib.parse import quote

import pytest

from noisymt.core.errors import InputError
from noisymt.systems.lines import server as client
from outside import completion, outside, translated

KEY = "sk-a-secret/of-some-length"


@pytest.fixture(autouse=True)
def short_waits(monkeypatch):
    monkeypatch.setattr("openai._base_client.INITIAL_RETRY_DELAY", 0.01)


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
    usage = translator.answers.usage.counts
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
    assert (before := len(server.requests)) < len(lines)
    assert translated(tmp_path, server.keys(), lines) == [*map(str.upper, lines)]
    assert len(server.requests) == len(lines) + min(before, 8)  # Eight check the server.


def test_a_failure_stops_the_job_and_the_finished_lines_are_kept(tmp_path, server):
    server.faults, keys = {"c": [500] * 3}, server.keys(retries=2, requests_at_once=1)
    with pytest.raises(InputError, match=r"failed 3 times on 'c': status 500.*lines are kept"):
        translated(tmp_path, keys, "abcd")
    assert translated(tmp_path, keys, "abcd") == [*"ABCD"]
    assert server.asked() == {"a": 2, "b": 2, "c": 4, "d": 1}  # The check asks `a` and `b`.


@pytest.mark.parametrize(
    "reply",
    [
        *(completion("LO", end) for end in ("length", "max_tokens", "MAX_TOKENS", "repetition")),
        completion("The template opened my reasoning, so", "length"),
        completion("<think>It never ends"),
        completion("x" * 100_001),
    ],
)
def test_a_cut_reply_is_never_a_translation_and_is_not_kept(tmp_path, server, reply):
    server.faults, lines = {"long one": [reply] * 2}, ["a", "long one", "b"]
    with pytest.raises(InputError, match="1 of 3 replies were cut"):
        translated(tmp_path, server.keys(), lines)
    translator = outside(tmp_path, server.keys(cut_replies="blank"))
    assert list(translator.translate(lines)) == ["A", "", "B"]
    assert translator.answers.usage.counts["replies_cut"] == 1
    assert translated(tmp_path, server.keys(), lines) == ["A", "LONG ONE", "B"]


UPSTREAM = {"code": 502, "message": "upstream failed"}


@pytest.mark.parametrize(
    "reply",
    [
        (200, {"error": UPSTREAM}),
        completion(None, None, error=UPSTREAM),
        (200, {"choices": [{"message": {"content": "HAL"}, "error": UPSTREAM}]}),
        completion(None, None),
        *(completion("HAL", end) for end in ("error", "abort", "insufficient_system_resource", 7)),
        completion({"text": "A"}),
        (200, {"choices": [None]}),
        (200, {"choices": "none"}),
        (200, []),
        (200, b"<html>Log in</html>"),
        (502, b"passerelle \xe9teinte"),
        (429, {"error": "slow down"}, {"Retry-After": "nan"}),
    ],
)
def test_a_failure_is_tried_again_and_never_kept(tmp_path, server, reply):
    server.faults, keys = {"a": [reply] * 3}, server.keys(retries=1)
    with pytest.raises(InputError, match="failed 2 times on 'a'"):
        translated(tmp_path, keys, "a")
    assert translated(tmp_path, keys, "a") == ["A"]
    assert server.asked() == {"a": 4}


def test_a_twice_empty_reply_is_asked_for_again_by_the_next_run(tmp_path, server):
    server.faults = {"a": ["empty", "empty"]}
    assert [translated(tmp_path, server.keys(), "a") for _ in range(2)] == [[""], ["A"]]


FLAGGED = "Invalid prompt: your prompt was flagged as potentially violating our usage policy."


@pytest.mark.parametrize(
    "reply",
    [
        (200, {"choices": [{"finish_reason": "content_filter: PROHIBITED_CONTENT", "index": 0}]}),
        *(completion("A FRAGM", end) for end in ("content_filter", "refusal", "SAFETY")),
        (400, {"error": {"code": "invalid_prompt", "message": FLAGGED}}),
        (400, {"error": {"code": "data_inspection_failed"}}),
        (403, {"error": {"code": 403, "metadata": {"reasons": ["hate"], "flagged_input": "a"}}}),
    ],
)
def test_a_filtered_line_is_a_blank_that_is_kept(tmp_path, server, reply):
    server.faults = {"a": [reply] * 2}
    for reused in (0, 2):
        translator = outside(tmp_path, server.keys())
        assert list(translator.translate([*"ab"])) == ["", "B"]
        assert translator.answers.usage.counts["answers_reused"] == reused


def refused(status, message, code=None):
    return status, {"error": {"message": message, "code": code}}


@pytest.mark.parametrize(
    ("reply", "message"),
    [
        (refused(429, "No credit.", "insufficient_quota"), "quota is spent"),
        (refused(402, "No credit."), "quota is spent"),
        (refused(400, "'temperature' does not support 0."), r"\{temperature: null\}"),
        (
            refused(400, "'max_tokens' is not supported. Use 'max_completion_tokens' instead."),
            "`max_completion_tokens` in place of `max_tokens`",
        ),
        (refused(403, "This key may not use that model.", 403), "may not use that model"),
        (refused(400, "No messages.", "invalid_prompt"), "No messages"),
        (refused(400, 'Bad text: "content_filter"'), "Bad text"),
        ((429, {}, {"Retry-After": "7200"}), "Retry-After is 7200.*Run again later"),
        ((307, {}, {"Location": "/elsewhere"}), "status 307"),
        ((400, b"\x1b[2Jbad"), r"status 400: \[2Jbad"),
        ((200, '{"choices": [{"message": {"content": "é"}}]}'.encode("latin-1")), "not UTF-8"),
    ],
)
def test_a_lasting_failure_is_asked_once_and_names_its_fix(tmp_path, server, reply, message):
    server.faults = {"a": [reply]}
    with pytest.raises(InputError, match=message):
        translated(tmp_path, server.keys(), "a")
    assert len(server.requests) == 1


def test_a_wait_in_milliseconds_is_followed(tmp_path, server):
    server.faults = {"a": [(429, {}, {"retry-after-ms": "700"})]}
    assert translated(tmp_path, server.keys(), "a") == ["A"]
    assert server.requests[1]["at"] - server.requests[0]["at"] >= 0.7


def test_a_line_that_keeps_timing_out_does_not_use_up_the_retries(tmp_path, server):
    server.faults = {"a": ["stall", "trickle"] * 4}
    with pytest.raises(InputError, match=r"failed 3 times.*`timeout` of 0.3.*a token limit"):
        translated(tmp_path, server.keys(timeout=0.3), "a")


@pytest.mark.parametrize("count", ["1e999", "NaN", str(2**64), "-5", '"many"', "[1]", "null"])
def test_an_odd_count_of_tokens_is_no_count(tmp_path, server, count):
    reply = completion("A", usage={"prompt_tokens": "?", "completion_tokens": 4})[1]
    server.faults = {"a": [(200, json.dumps(reply).replace('"?"', count).encode())]}
    translator = outside(tmp_path, server.keys())
    assert list(translator.translate(["a"])) == ["A"]
    counts = translator.answers.usage.counts
    assert (counts["tokens_read"], counts["tokens_written"]) == (0, 4)


@pytest.mark.parametrize("status", [200, 500])
@pytest.mark.parametrize("kind", ["long", "deep", "packed"])
def test_a_reply_past_a_limit_is_refused_quickly(tmp_path, server, kind, status):
    body, headers = b"[" * 200_000 if kind == "deep" else b" " * 20_000_000, {}
    if kind == "packed":  # A gigabyte.
        body, headers = gzip.compress(body) * 50, {"Content-Encoding": "gzip"}
    server.faults = {"a": [(status, body, headers)]}
    translator, start = outside(tmp_path, server.keys()), time.process_time()
    tracemalloc.start()
    try:
        with pytest.raises(InputError, match=r"nested too deeply|limit of 2,000,000 bytes"):
            list(translator.translate(["a"]))
        assert tracemalloc.get_traced_memory()[1] < 50_000_000
    finally:
        tracemalloc.stop()
    assert time.process_time() - start < 2
    assert len(server.requests) == 1


def test_reasoning_in_a_part_of_its_own_is_dropped(tmp_path, server):
    parts = [{"type": "thinking", "thinking": [{"text": "Hm."}]}, {"type": "text", "text": "A"}]
    server.faults = {"a": [completion(parts)], "b": [completion("<|channel>Hm.<channel|>B")]}
    assert translated(tmp_path, server.keys(), "ab") == ["A", "B"]


@pytest.mark.parametrize(
    "asking",
    [
        {"prompt": "{context}\n{text}"},
        {"prompt": "Into {tgt}: {text}"},
        {"prompt": "Into { target }: {text}"},
        {"instructions": "You know {target_language}."},
        {"instructions": "Translate {text}"},
    ],
)
def test_a_field_that_nothing_fills_is_refused(tmp_path, server, asking):
    with pytest.raises(InputError, match=r"nothing fills \{"):
        translated(tmp_path, server.keys(**asking), "a")
    assert not server.requests


def test_other_braces_in_a_prompt_are_text(tmp_path, server):
    translated(tmp_path, server.keys(prompt='Keep {{name}}, {0}: {"to": "{text}"}'), ["{{x}}"])
    assert [*server.asked()] == ['Keep {name}, {0}: {"to": "{{x}}"}']


@pytest.mark.parametrize(
    ("change", "reused"),
    [
        ({"model": "other"}, 0),
        ({"version": "2"}, 0),
        ({"prompt": "{text}."}, 0),
        ({"instructions": "Be brief."}, 0),
        ({"examples": [["x", "y"]]}, 0),
        ({"request": {"temperature": 1}}, 0),
        ({"request": {"max_completion_tokens": 900}}, 1),
        ({"timeout": 9, "requests_at_once": 2, "decoding": {"spans": True}}, 1),
    ],
)
def test_only_what_shapes_an_answer_makes_another_system(tmp_path, server, change, reused):
    translated(tmp_path, server.keys(), ["word"])
    translator = outside(tmp_path, server.keys(**change))
    list(translator.translate(["word"]))
    assert translator.answers.usage.counts["answers_reused"] == reused
    assert len([*tmp_path.glob("answers/*.json")]) == 2 - reused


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
    server.faults = {"b": ["echo"] * 2, "c": [401]}
    assert translated(tmp_path, keys, "b") == ["You sent Bearer [key]"]
    with pytest.raises(InputError, match=r"status 401.*Bearer \[key\]"):
        translated(tmp_path, keys, "c")
    first, *later = (request["key"] for request in server.requests)
    assert first is None and set(later) == {f"Bearer {KEY}"}
    assert not any(KEY.encode() in file.read_bytes() for file in tmp_path.rglob("*.*"))


@pytest.mark.parametrize("wrong", [{"key_variable": KEY}, {"url": f"http://me:{KEY[:11]}@a/v1"}])
def test_a_key_in_the_wrong_place_is_refused_without_being_shown(tmp_path, server, wrong):
    with pytest.raises(InputError) as refused:
        outside(tmp_path, server.keys(**wrong))
    assert KEY[:11] not in str(refused.value)


@pytest.mark.parametrize("named", [{}, {"key_variable": "MY_KEY"}])
def test_nothing_of_openais_own_variables_is_sent(tmp_path, server, monkeypatch, named):
    for name in ("API_KEY", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"OPENAI_{name}", "private")
    monkeypatch.setenv("OPENAI_CUSTOM_HEADERS", "Api-Key: private\nAUTHORIZATION: private")
    monkeypatch.setenv("OPENAI_BASE_URL", f"{server.url}/private")
    monkeypatch.setenv("MY_KEY", KEY)
    assert translated(tmp_path, server.keys(**named), "a") == ["A"]
    [request] = server.requests
    assert "private" not in f"{request['path']} {request['headers']}"
    assert request["key"] == (f"Bearer {KEY}" if named else None)


@pytest.mark.parametrize(
    "echo",
    [
        lambda key: key[:-2] + "...",
        lambda key: "..." + key[5:],
        lambda key: quote(key, safe=""),
        lambda key: quote(quote(key, safe="")),
        lambda key: key.replace("+", "\\u002B").replace("=", "\\u003d").replace("/", "\\/"),
        lambda key: html.escape(key).replace("/", "&#x2F;").replace("+", "&#43;"),
        lambda key: base64.b64encode(f"Bearer {key}".encode()).decode()[12:-4],
    ],
)
def test_no_long_run_of_an_echoed_key_is_written(tmp_path, server, monkeypatch, echo):
    monkeypatch.setenv("MY_KEY", key := "made/up+Key012/345+6789abc==")
    keys = server.keys(key_variable="MY_KEY", requests_at_once=1)
    said = f"got {echo(key)} here"
    server.faults = {"a": [completion(said, model=said)], "b": [(401, said.encode())]}
    with pytest.raises(InputError, match=r"status 401: got \.*\[key\]\.* here"):
        translated(tmp_path, keys, "ab")
    kept = b"".join(file.read_bytes() for file in tmp_path.glob("answers/*"))
    assert kept.replace(b"...", b"").count(b"got [key] here") == 2


@pytest.mark.parametrize("stand_in", ["anything", "sk-no-key-required", "none"])
def test_a_stand_in_for_a_key_takes_no_word_from_a_text(tmp_path, server, monkeypatch, stand_in):
    monkeypatch.setenv("MY_KEY", stand_in)
    server.translate, text = str, "none is required for anything"
    assert translated(tmp_path, server.keys(key_variable="MY_KEY"), [text]) == [text]


def test_only_asking_a_server_imports_its_client():
    modules = "cli.compare api.stress pipeline.freshness.sweep pipeline.freshness.outside"
    imports = "".join(f"import noisymt.{name}; " for name in f"{modules} systems.http".split())
    code = f"{imports}import sys; print('openai' in sys.modules)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "False\n"
