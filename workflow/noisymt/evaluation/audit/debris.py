"""What a tool left in a text: subword marks, escapes, a wrong encoding, or a table's structure."""

import re
from collections.abc import Callable, Iterator
from itertools import compress
from typing import NamedTuple

from noisymt.evaluation.audit.inputs import Fault, Input, Side

SOME, MANY, MOST = 0.05, 0.2, 0.5  # Of the lines. A system may write any mark now and then.
NEARLY_ALL = 0.8
FEWEST_OF_TEXT = 4  # Lines, for a mark that may be text.
SAMPLE = 2000  # Lines, spread over the text.


class Finder:
    """A line with a mark also matches `sign`, which is much quicker to look for."""

    def __init__(self, search: Callable[[str], re.Match[str] | None], sign: str) -> None:
        self.search, self.sign = search, re.compile(sign)

    def __call__(self, line: str) -> str:
        """The mark, or nothing."""
        match = self.sign.search(line) and self.search(line)
        return match[0] if match else ""


class Debris(NamedTuple):
    name: str
    remedy: str
    find: Finder
    share: float = SOME
    is_of_accents: bool = False  # Then it can be in no line that is plain ASCII.
    may_be_text: bool = False  # Then it counts only where the test's other texts lack it.


def _finder(pattern: str, signs: str) -> Finder:
    return Finder(re.compile(pattern).search, f"[{re.escape(signs)}]")


def _mojibake(line: str) -> re.Match[str] | None:
    from ftfy.badness import BADNESS_RE  # Slow to import, and many texts are plain ASCII.

    return BADNESS_RE.search(line)


_NAME_THE_FIELD = "Name the file's format and the text's field"
_KINDS = (
    Debris(
        "subword marks",
        "Join the pieces with the tool that split them",
        _finder(
            r"(?<!\S)[^\s@]+(?:@@(?= |$)|</w>)|[▁￭]\S+|\S￭|Ġ\w+ ?Ġ\w+|(?<=\w )##\w+|<0x[\dA-F]{2}>",
            "@▁￭#Ġ<",
        ),
    ),
    Debris(
        "special tokens",
        "Decode it again without them, or remove them",
        _finder(
            r"</s>|^<s>|(?i:<(?:pad|[ebs]os|end_of_turn|extra_id_\d+)>)|<[|｜][\w▁]+[|｜]>"
            r"|\[(?:CLS|SEP|PAD|/?INST|end of text)\]|^>>\w+<<"
            r"|^(?:__[a-z]{2,3}__|[a-z]{3}_[A-Z][a-z]{3}|[a-z]{2}_[A-Z]{2}) ",
            "<[_",
        ),
    ),
    Debris(
        "a terminal's codes", "Write it again with no colour", _finder(r"\x1b\[[\d;]*\w", "\x1b")
    ),
    Debris(
        "Moses's tokens",
        "Join them with the key `detokenise`",
        _finder(r" @[-,.]@ |\w &apos;\w|\w&apos; \w", "@&"),
    ),
    Debris(
        "escapes",
        "Write the characters that they stand for",
        _finder(r"\\u[\da-fA-F]{4}|\\x[89a-f][\da-f]", "\\"),
        0.01,
    ),
    Debris(
        "HTML's entities",
        "Write the characters that they stand for",
        _finder(r"&(?:#\d{2,5}|#x[\da-fA-F]{2,4}|apos|[A-Za-z](?:acute|grave|uml|circ));", "&"),
        MANY,
    ),
    Debris(
        "signs of a wrong encoding",
        "Make it again from the original, in UTF-8",
        # A character that is decoded wrongly becomes several, though one may end up as a space.
        Finder(_mojibake, r"[^\0-\x7f](?:[^\0-\x7f]|(?<=[\x80-\x9fÂÃŒœ]))"),
        is_of_accents=True,
    ),
    Debris(
        "characters that a wrong encoding lost",
        "Make it again from the original, in UTF-8",
        _finder("\ufffd", "\ufffd"),
        is_of_accents=True,
    ),
    Debris(
        "question marks in place of letters",
        "Make it again from the original, in UTF-8",
        _finder(r"[A-Za-z]\?{1,3}[a-z]|\?{2,},? \?{2,}|^\?{5,}", "?"),
        0.1,
    ),
    Debris("a model's reasoning", "Keep only its answer", _finder(r"</(?:think|thinking)>", "<")),
    Debris(
        "a wrapping",
        "Keep only the text inside it",
        _finder(r"""^<\w+\b[^>]*>|^\w+(?:=["']|\(\w+=)|\\n$""", "<=\\"),
        MOST,
        may_be_text=True,
    ),
    Debris(
        "quotes around them",
        "Remove those, as jq does with -r",
        _finder('^".*"$', '"'),
        NEARLY_ALL,
        may_be_text=True,
    ),
    Debris(
        "a number before them",
        "Remove the numbers",
        _finder(r"^\d+[.,:)]? ?(?=[^\d\t])", "0123456789"),
        NEARLY_ALL,
        may_be_text=True,
    ),
    Debris(
        "JSON or Python around the text",
        _NAME_THE_FIELD,
        _finder(r"""^(?:\[?\{["']|\[["']|b["'])(?=.*[]}"'],?\s*$)""", "{['\""),
        MOST,
    ),
    Debris("tabs, as a table has", _NAME_THE_FIELD, _finder(r"\S *\t\s*\S", "\t"), MANY),
    Debris(
        "a separator between texts",
        "Keep one text on each line, and give each reference in a file of its own",
        _finder(r"\|\|\|| [|/] ", "|/"),
        MOST,
        may_be_text=True,
    ),
)


def debris_faults(text: Input, side: Side) -> Iterator[Fault]:
    """A translation may keep what its source has, and users' posts may have anything at times."""
    sources = [side.source] if side.source and text.role != "source" else []
    translations = side.references if text.role == "output" else side.outputs[:1]
    sample = range(0, len(text.lines), len(text.lines) // SAMPLE + 1)
    filled = [at for at in sample if text.lines[at].strip()]
    accented = [at for at in filled if not text.lines[at].isascii()]
    for kind in _KINDS:
        if kind.may_be_text and (text.role == "source" or len(filled) < FEWEST_OF_TEXT):
            continue
        witnesses = [*sources, *translations] if kind.may_be_text else sources
        share = max(MOST, kind.share) if text.role == "source" else kind.share
        fewest = max(min(2, len(filled)), share * len(filled), 1)
        if kind.is_of_accents:
            fewest = min(fewest, max(2, MOST * len(accented)))
        searched = accented if kind.is_of_accents else filled
        signs = map(kind.find.sign.search, map(text.lines.__getitem__, searched))
        if len(suspects := list(compress(searched, signs))) < fewest:
            continue
        marked = [
            at
            for at in suspects
            if kind.find(text.lines[at]) and not any(kind.find(w.lines[at]) for w in witnesses)
        ]
        if len(marked) >= fewest:
            mark, part = kind.find(text.lines[marked[0]]), len(marked) / len(filled)
            cause = f"{part:.0%} of its lines have {kind.name}, such as {mark!r} here"
            yield text.fault(cause, kind.remedy, marked[0])
