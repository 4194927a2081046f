"""What a chat model is asked, whether it runs here or behind a server."""

import re
from typing import Annotated

from langcodes import Language, tag_is_valid
from pydantic import AfterValidator, Field

from noisymt.systems.lines.settings import LineSystem
from noisymt.text.languages import Languages

USUAL_PROMPT = "Translate from {source} to {target}. Reply with the translation alone.\n\n{text}"


def _has_text(prompt: str) -> str:
    if "{text}" not in prompt:
        raise ValueError("it must hold {text}, which stands for the line to translate")
    return prompt


class Prompted(LineSystem):
    prompt: Annotated[str, AfterValidator(_has_text)] | None = None
    """What to ask, with `{text}` for the line, and `{source}` and `{target}` for the languages.
    By default, a chat model is asked to translate and to reply with the translation alone.
    """
    instructions: str = ""
    """A chat's system message. It may hold `{source}` and `{target}` too."""
    examples: list[Annotated[list[str], Field(min_length=2, max_length=2)]] = Field(default=[])
    """Pairs of a line and its translation, which a chat model sees as earlier turns."""

    def asking(self, text: str, languages: Languages) -> str:
        return _filled(self.prompt or USUAL_PROMPT, text, languages)

    def messages(self, text: str, languages: Languages) -> list[dict[str, str]]:
        turns = [("system", _filled(self.instructions, "", languages))] if self.instructions else []
        for given, translation in self.examples:
            turns += [("user", self.asking(given, languages)), ("assistant", translation)]
        turns.append(("user", self.asking(text, languages)))
        return [{"role": role, "content": content} for role, content in turns]


def _filled(template: str, text: str, languages: Languages) -> str:
    """In one pass, so that braces in the text stay text."""
    values = {"text": text, "source": _name(languages.source), "target": _name(languages.target)}
    return re.sub(r"\{(text|source|target)\}", lambda match: values[match[1]], template)


def _name(language: str) -> str:
    is_a_code = re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", language) and tag_is_valid(language)
    return Language.get(language).display_name() if is_a_code else language


def without_reasoning(reply: str, source: str) -> str:
    """A model may think aloud first. Its template may have written the opening mark for it."""
    if "think>" not in source:
        reply = re.sub(r"(?s)\A(.*</think>|\s*<think>.*)", "", reply)
    return reply.strip()
