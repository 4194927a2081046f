"""Taking a key out of what a server sends, since it may echo one escaped or cut short."""

import html
import re
from base64 import b64encode
from itertools import groupby

SHORTEST = 8  # Anything shorter is a stand-in, such as `none`.
# One character, as JSON, an address or HTML may escape it, or as itself.
_SPELLING = re.compile(
    r"(?si)(?:\\{1,4}u00|%(?:25)?)(?P<code>[\da-f]{2})|(?P<entity>&#?\w{2,6};)|\\{0,4}(?P<plain>.)"
)


def without_key(text: str, key: str, run: int) -> str:
    """Replaces each run of at least `run` of the key's characters."""
    if len(key) < SHORTEST:
        return text
    # Base64 has three spellings of a text, by the number of bytes before it.
    forms = [b64encode(key[skip:].encode()).decode() for skip in range(3)]
    forms.append("".join(map(_character, _SPELLING.finditer(key))))
    run = min(run, len(forms[-1]))
    runs = {form[at : at + run] for form in forms for at in range(len(form) - run + 1)}
    spellings = list(_SPELLING.finditer(text))
    plain = "".join(map(_character, spellings))
    starts = (at for at in range(len(plain)) if plain[at : at + run] in runs)
    secret = {at for start in starts for at in range(start, start + run)}
    return "".join(
        "[key]" if is_secret else "".join(spellings[at][0] for at in places)
        for is_secret, places in groupby(range(len(plain)), secret.__contains__)
    )


def _character(spelling: re.Match[str]) -> str:
    if spelling["code"]:
        return chr(int(spelling["code"], 16))
    return spelling["plain"] or html.unescape(spelling["entity"])[:1] or " "
