"""What a chat model is asked, and what of its reply is the answer, wherever it runs."""

import re
from typing import Annotated

from langcodes import Language, tag_is_valid
from pydantic import AfterValidator, Field

from noisymt.systems.lines.settings import LineSystem
from noisymt.text.languages import Languages

USUAL_PROMPT = "Translate from {source} to {target}. Reply with the translation alone.\n\n{text}"
NORMALISING_PROMPT = (
    "Correct the spelling, capitals and punctuation of this {source} text, and write out its "
    "informal abbreviations. Do not translate, answer or reword it. Leave links, handles, hashtags "
    "and emoji as they are. Reply with the corrected text alone.\n\n{text}"
)

# A name in two pairs of braces, or in one.
_FIELD = re.compile(r"\{\{ *[^\W\d][\w .-]*\}\}|\{ *[^\W\d][\w .-]*\}")


def _check_prompt(prompt: str) -> str:
    _refuse_other_fields(prompt, "{text}", "{source}", "{target}")
    if "{text}" not in prompt:
        raise ValueError("it must hold {text}, which stands for the line to translate")
    return prompt


def _check_instructions(instructions: str) -> str:
    _refuse_other_fields(instructions, "{source}", "{target}")
    return instructions


def _refuse_other_fields(template: str, *known: str) -> None:
    for field in _FIELD.findall(template):
        if field not in known and not field.startswith("{{"):
            raise ValueError(
                f"nothing fills {field}; use {', '.join(known)}, or write {{{field}}} to send "
                "it as it is"
            )


class Prompted(LineSystem):
    prompt: Annotated[str, AfterValidator(_check_prompt)] | None = None
    """What to ask, with `{text}` for the line, and `{source}` and `{target}` for the languages.
    Any other name in braces is refused, and `{{name}}` is sent as `{name}`.
    By default, a chat model is asked to translate and to reply with the translation alone, or with
    `task: normalise` to correct the line.
    """
    instructions: Annotated[str, AfterValidator(_check_instructions)] = ""
    """A chat's system message. It may hold `{source}` and `{target}` too."""
    examples: list[Annotated[list[str], Field(min_length=2, max_length=2)]] = Field(default=[])
    """Pairs of a line and its translation or correction, which a chat sees as earlier turns."""

    def asking(self, text: str, languages: Languages) -> str:
        usual = NORMALISING_PROMPT if self.normalises else USUAL_PROMPT
        return _filled(self.prompt or usual, text, languages)

    def messages(self, text: str, languages: Languages) -> list[dict[str, str]]:
        turns = [("system", _filled(self.instructions, "", languages))] if self.instructions else []
        for given, translation in self.examples:
            turns += [("user", self.asking(given, languages)), ("assistant", translation)]
        turns.append(("user", self.asking(text, languages)))
        return [{"role": role, "content": content} for role, content in turns]


def _filled(template: str, text: str, languages: Languages) -> str:
    """In one pass, so that braces in the text stay text."""
    values = {"text": text, "source": _name(languages.source), "target": _name(languages.target)}

    def filled(match: re.Match[str]) -> str:
        name = match[0].strip("{}")
        return match[0].replace(f"{{{name}}}", values[name]) if name in values else match[0][1:-1]

    return _FIELD.sub(filled, template)


def _name(language: str) -> str:
    is_a_code = re.fullmatch(r"[a-z]{2,3}([-_]\w+)*", language) and tag_is_valid(language)
    return Language.get(language).display_name() if is_a_code else language


_TAG = r"(?:\w{1,12}:)?(?:think|thinking|thought|thoughts|reasoning)"
# Each pair opens and closes reasoning.
_MARKS = [
    (f"<{_TAG}>", f"</{_TAG}>"),  # DeepSeek, Qwen, Seed, EXAONE and most others
    (rf"\[{_TAG}\]", rf"\[/{_TAG}\]"),  # Mistral
    ("◁think▷", "◁/think▷"),  # Kimi
    (r"<\|channel>", r"<channel\|>"),  # Gemma 4
    (  # gpt-oss, whose answer is its `final` channel
        r"(?:<\|start\|>assistant)?<\|channel\|>",
        r"<\|channel\|>final[^\n]{0,40}?<\|message\|>",
    ),
    # These two, from a server that drops special tokens. Gemma's end cannot then be found.
    (r"(?-i:analysis(?=[A-Z])|thought\n)", "(?-i:assistantfinal)"),
    (r"<\|start_thinking\|>", r"<\|end_thinking\|>"),  # Cohere
    (r"<\|begin_of_thought\|>", r"<\|end_of_thought\|>"),  # OpenThinker
    (r"<\|inner_prefix\|>", r"<\|inner_suffix\|>"),  # Apertus
    ("Here(?:'s| is) my thought process:", "Here(?:'s| is) my response:"),  # Granite
]
_OPENING, _CLOSING = (
    re.compile("|".join(side), re.IGNORECASE) for side in zip(*_MARKS, strict=True)
)
# What some of these put around the answer that follows.
_WRAPPING = re.compile(
    r"\A(?:<(?:answer|response)>|<\|(?:start_response|start_text|begin_of_solution)\|>)"
    r"|(?:</(?:answer|response)>|<\|(?:end_response|end_text|end_of_solution|return|end)\|>)\Z",
    re.IGNORECASE,
)


def without_reasoning(reply: str, source: str) -> str:
    """A blank, if the reasoning never ends. Marks that the source has too are the user's text.

    A chat template may have written the opening mark, which the reply then lacks.
    """
    reply = reply.strip()
    ends, in_source = [mark.end() for mark in _CLOSING.finditer(reply)], _CLOSING.findall(source)
    if len(ends) > len(in_source):
        end = ends[-1 - len(in_source)]
    elif _OPENING.match(reply) and not _OPENING.match(source.strip()):
        end = ends[0] if ends else len(reply)
    else:
        return reply
    return _WRAPPING.sub("", reply[end:].strip()).strip()
