"""What a chat server's reply is: an answer, a refusal, a cut reply or a failure."""

import json
import re
from typing import Any

from openai.types.chat import ChatCompletion

from noisymt.systems.lines.backend import Answer

# Values of `finish_reason`, by their first word and in small letters. Any other is a failure.
FINISHED = {"stop", "eos", "eos_token", "stop_sequence", "end_turn", "complete", ""}
CUT = {"length", "model_length", "max_tokens", "model_context_window_exceeded"}
CUT |= {"repetition", "repetition_truncation"}
FILTERED = {"content_filter", "content_filtered", "refusal", "sensitive", "guardrail_intervened"}
FILTERED |= {"safety", "recitation", "blocklist", "prohibited_content", "spii"}
# An error's `code` or `type`, where a filter has withheld one line's reply.
FILTER_ERRORS = {"content_filter", "content_policy_violation", "data_inspection_failed", "refusal"}
MOST_TOKENS = 10**9  # A larger count is no count.


class ReplyError(Exception):
    """A reply that is a failure. Another try may mend it, unless it `is_final`."""

    def __init__(self, cause: str, is_final: bool = False) -> None:
        super().__init__(cause)
        self.is_final = is_final


def read_reply(status: int, body: bytes) -> Answer:
    """A refusal is the model's own words, or a blank if a filter withheld the reply."""
    said = body.decode(errors="replace")
    try:
        reply = json.loads(body)
    except RecursionError:
        raise ReplyError("its reply is nested too deeply", is_final=True) from None
    except ValueError as error:
        if status == 200 and isinstance(error, UnicodeDecodeError):
            raise ReplyError("its reply is not UTF-8, as JSON must be", is_final=True) from None
        reply = None
    error_fields = _field(reply, "error") or _field(reply, "choices", 0, "error")
    if status != 200 or error_fields:
        if _is_a_filters(error_fields):
            return Answer("")
        is_spent = "insufficient_quota" in _names(error_fields)
        raise ReplyError(f"status {status}: {said}", is_final=is_spent)
    try:
        return _answer_in(ChatCompletion.construct(**reply))
    except (LookupError, TypeError, AttributeError, ValueError, OverflowError, RecursionError):
        raise ReplyError(f"its reply is not a chat's: {said}") from None


def _answer_in(completion: Any) -> Answer:
    choice = completion.choices[0]
    counts = (getattr(completion.usage, f"{side}_tokens", 0) for side in ("prompt", "completion"))
    read, written = (
        int(n) if isinstance(n, int | float) and 0 < n < MOST_TOKENS else 0 for n in counts
    )
    blank = Answer("", read, written, model=str(completion.model or ""))
    ending = re.split(r"\W", choice.finish_reason or "")[0].lower()
    if ending in CUT:
        return blank._replace(fault="cut")
    if ending not in FINISHED | FILTERED:
        raise ReplyError(f"its reply ended by '{choice.finish_reason}'")
    refusal = getattr(choice.message, "refusal", None) or ""
    text = refusal if ending in FILTERED else choice.message.content or refusal
    if isinstance(text, list):  # Mistral sends reasoning as a part of another type.
        text = "".join(part["text"] for part in text if part["type"] == "text")
    if text.strip() or ending in FILTERED:
        return blank._replace(text=text)
    if not ending:
        raise ReplyError("its reply has no text and no `finish_reason`")
    return blank._replace(fault="empty")


def _is_a_filters(error: Any) -> bool:
    names, message = _names(error), str(_field(error, "message"))
    return bool(
        names & FILTER_ERRORS
        or ("invalid_prompt" in names and re.search("flagged|policy|safety", message))  # OpenAI
        or _field(error, "metadata", "flagged_input") is not None  # OpenRouter
        or ("403" in names and "flagged" in message)  # OpenRouter
    )


def _names(error: Any) -> set[str]:
    names = _field(error, "code"), _field(error, "type"), _field(error, "metadata", "error_type")
    return {str(name) for name in names if isinstance(name, str | int)}


def _field(value: Any, *path: str | int) -> Any:
    """None, if the value has nothing at that place."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
