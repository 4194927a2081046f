"""Text that only looks different, rewritten in one plain way."""

import html
import unicodedata
from functools import lru_cache
from typing import Any

import regex

from noisymt.text.spans import CODE_OR_TAG, EMOJI, ENTITY

# In Persian and in Indian scripts, a joiner is part of a word's spelling.
_SPELLING_JOINER = r"(?<=[[\p{L}\p{M}]--[\p{LC}\p{Inherited}]])[\u200c\u200d]"
_DISGUISED = regex.compile(
    rf"(?V1)(?:{CODE_OR_TAG}|{EMOJI}|{_SPELLING_JOINER}|(?<=\d)\p{{Zs}}(?=\d))(*SKIP)(*FAIL)"
    rf"|(?<entity>{ENTITY})|(?<space>[\p{{Zs}}--[ ]])|\p{{Default_Ignorable_Code_Point}}"
)
_MAY_BE_DISGUISED = regex.compile(r"(?V1)[&\p{Default_Ignorable_Code_Point}[\p{Zs}--[ ]]]")
_SPELT = regex.compile(r"[\p{L}\p{M}\p{Quotation_Mark}\xad]")
# French sets a space inside its quotes.
_DOUBLE_QUOTE = regex.compile(r"(?<![\w.!?])[«‹] ?| ?[»›](?!\w)|[«»‹›“”„‟]")
_SINGLY_QUOTED = regex.compile(r"(?<!\S)['‘](\w(?:[^'‘’]|\b['’]\b){1,300}+)['’](?!\w)")
_SINGLE_QUOTE = regex.compile(r"(?<inside>(?<=\p{L})['’‘´ʼ`](?=[\p{L}\0]))|[‘’]")


@lru_cache(2**13)
def undisguised(text: str) -> str:
    """Composes accents, and undoes odd spaces, invisible marks, and entities for plain text."""
    if not _MAY_BE_DISGUISED.search(text):
        return unicodedata.normalize("NFC", text)
    return unicodedata.normalize("NFC", _DISGUISED.sub(_plain, text))


def _plain(match: Any) -> str:
    if not match["entity"]:
        return " " if match["space"] else ""
    character = html.unescape(match[0].replace("amp;", ""))
    return character.strip("\xad") if _SPELT.fullmatch(character) else str(match[0])


def with_plain_quotes(text: str, apostrophe: str) -> str:
    """Makes quotes straight, and gives each apostrophe inside a word the one shape."""
    text = _SINGLY_QUOTED.sub(r'"\1"', _DOUBLE_QUOTE.sub('"', text))
    return str(_SINGLE_QUOTE.sub(lambda match: apostrophe if match["inside"] else "'", text))
