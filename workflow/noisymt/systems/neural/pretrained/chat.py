"""A chat model's template: how a line becomes tokens, and what of the reply is its answer."""

from typing import Any

import regex
from jinja2 import TemplateError

from noisymt.core.errors import InputError
from noisymt.systems.lines.prompts import Prompted, without_reasoning
from noisymt.text.languages import Languages

Messages = list[dict[str, str]]


class Chat:
    def __init__(
        self, tokeniser: Any, marks: set[str], system: Prompted, languages: Languages, name: str
    ) -> None:
        """`marks` are the tokeniser's special tokens."""
        if not tokeniser.chat_template:
            raise InputError(f"{name}: its model is no chat model: it has no chat template.")
        self.tokeniser, self.system, self.languages = tokeniser, system, languages
        self.lacks_system_turn = bool(system.instructions) and not self._has_system_turn()
        try:
            prompt = self._prompt(self._messages(""))
        except TemplateError as error:
            raise InputError(f"{name}: its chat template refuses the prompt: {error}") from None
        last_tag = "".join(regex.findall(r"(<[^<>]+>|\[\w+\])\s*\Z", prompt))
        self.opening = last_tag if _opens_reasoning(last_tag) else ""  # Written for the model.
        self.has_reasoning_marks = any(map(_opens_reasoning, marks))
        self.marks = regex.compile(r"\L<marks>", marks=marks)

    def tokens(self, text: str) -> list[int]:
        prompt = self._prompt(self._messages(text))
        return list(self.tokeniser.encode(prompt, add_special_tokens=False, verbose=False))

    def answer_in(self, tokens: list[int], source: str) -> str:
        """Special tokens may be all that sets reasoning apart, so they go after it does."""
        reply = self.tokeniser.decode(tokens, skip_special_tokens=not self.has_reasoning_marks)
        answer = without_reasoning(self.opening + reply, source)
        return self.marks.sub("", answer) if self.has_reasoning_marks else answer

    def _messages(self, text: str) -> Messages:
        messages = self.system.messages(text, self.languages)
        if not self.lacks_system_turn:
            return messages
        instructions, first, *rest = messages
        return [first | {"content": f"{instructions['content']}\n\n{first['content']}"}, *rest]

    def _has_system_turn(self) -> bool:
        """Gemma 2's template refuses one, and others leave it out without a word."""
        turns = [{"role": role, "content": f"A {role}'s turn."} for role in ("system", "user")]
        try:
            return turns[0]["content"] in self._prompt(turns)
        except TemplateError:
            return False

    def _prompt(self, messages: Messages) -> str:
        options = {"add_generation_prompt": True, "enable_thinking": False}
        return str(self.tokeniser.apply_chat_template(messages, tokenize=False, **options))


def _opens_reasoning(mark: str) -> bool:
    return not without_reasoning(f"{mark}Let me see.", "")
