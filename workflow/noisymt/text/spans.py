"""What a translation should carry over as it is."""

from collections import Counter
from functools import lru_cache

import regex

from noisymt.text.scripts import SPACED, UNSPACED

_END = r"""(?<![.,;:!?)\]»”"'…])"""  # A sentence's punctuation is not part of its last link.
# In a script with no spaces, a span may touch the words around it.
PATTERNS = {
    "links": rf"(?<!{SPACED})(?:(?i:https?://|www\.)|pic\.twitter\.com/)"
    + rf"(?:(?!{UNSPACED})\S|(?<=[/=#_])\w+)+"
    + _END,
    "handles": rf"(?<!{SPACED}|@)@{SPACED}+",
    # Chinese sites close a hashtag with a second sign.
    "hashtags": rf"(?<!{SPACED}|[#&])#(?:(?=\w*{UNSPACED})\w+#|\d*[^\W\d]\w*)",
    "emoji": r"(?![©®™])(?=\p{Extended_Pictographic}|\p{Regional_Indicator}|.\ufe0f?\u20e3)\X",
    # Runs of digits, as languages differ in what separates them; but not the 2 of "2main".
    "numbers": r"(?<![\p{LC}\d])\d+(?![\p{LC}\d])",
}
SPAN_KINDS = tuple(PATTERNS)
ONLY_COPIED = SPAN_KINDS[:-1]
_SPAN = regex.compile("|".join(f"(?<{kind}>{pattern})" for kind, pattern in PATTERNS.items()))


def spans(text: str) -> Counter[tuple[str, str]]:
    """Counts the spans, by kind and text."""
    return Counter((match.lastgroup, match[0]) for match in _SPAN.finditer(text))


@lru_cache(2**15)  # Each kind's metric asks again.
def survival(source: str, output: str) -> dict[str, tuple[int, int]]:
    """For each kind, how many of the source's are in the output, and how many it has."""
    given = spans(source)
    kept = given & spans(output) if given else given
    found, wanted = (Counter(kind for kind, _ in some.elements()) for some in (kept, given))
    return {kind: (found[kind], wanted[kind]) for kind in SPAN_KINDS}


@lru_cache(2**15)  # Scoring masks each line of a test several times.
def mask(text: str) -> str:
    """Removes the spans that only have to be copied. Numbers stay."""
    return str(_SPAN.sub(lambda match: " " if match.lastgroup in ONLY_COPIED else match[0], text))
