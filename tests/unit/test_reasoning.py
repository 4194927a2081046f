"""Only a chat model's answer is scored."""

import time

import pytest

from noisymt.systems.lines.prompts import without_reasoning

FINAL = "<|end|><|start|>assistant<|channel|>final<|message|>"
FORMS = [
    ("<think>\n", "\n</think>\n\n", ""),
    ("<thinking>", "</thinking>", ""),
    ("<Thought>", "</Thought>", ""),
    ("<seed:think>", "</seed:think>", ""),
    ("[THINK]", "[/THINK]", ""),
    ("◁think▷", "◁/think▷", ""),
    ("<|channel>thought\n", "<channel|>", ""),
    ("<|channel|>analysis<|message|>", FINAL, "<|return|>"),
    ("<|start|>assistant<|channel|>analysis<|message|>", FINAL, ""),
    ("analysis", "assistantfinal", ""),
    ("<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>", "<|END_RESPONSE|>"),
    ("<think>\n", "\n</think>\n<answer>\n", "\n</answer>"),
    ("Here is my thought process:", "Here is my response:", ""),
]


@pytest.mark.parametrize(("opening", "closing", "after"), FORMS)
def test_reasoning_is_dropped_whether_or_not_the_reply_opens_or_closes_it(opening, closing, after):
    for start in (opening, ""):
        assert without_reasoning(f"{start}It is\nFrench.{closing}Hi.{after}", "Salut.") == "Hi."
    assert without_reasoning(f"{opening}It is French, so", "Salut.") == ""


def test_a_final_channel_alone_is_the_answer():
    assert without_reasoning("<|channel|>final<|message|>Hi.", "Salut.") == "Hi."


@pytest.mark.parametrize(
    "text", ["<think> lol", "a </think> b", "[thinking] hm [/thinking] no", "<answer>x</answer>"]
)
def test_a_users_own_marks_stay_text(text):
    assert without_reasoning(text, text) == text
    if not text.endswith("</answer>"):
        assert without_reasoning(f"<|channel>Hm.<channel|>{text}", text) == text


@pytest.mark.parametrize("text", ["analysis shows it", "I thought\nso", "thoughts?", "a <think> b"])
def test_ordinary_words_are_no_marks(text):
    assert without_reasoning(text, "x") == text


@pytest.mark.parametrize("piece", ["<|channel|>final", "</", "<think>", " "])
def test_a_reply_full_of_half_marks_is_read_quickly(piece):
    start = time.process_time()
    without_reasoning("x" + piece * (2_000_000 // len(piece)) + "x", "x")
    assert time.process_time() - start < 2
