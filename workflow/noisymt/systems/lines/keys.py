"""Taking a key out of what a server sends, since it may echo one escaped or cut short."""

import re
from base64 import b64encode

SHORTEST = 8  # Anything shorter is a stand-in, such as `none`.


class KeyFilter:
    """Replaces each run of at least `run` of the key's characters."""

    def __init__(self, key: str, run: int) -> None:
        run = min(run, len(key))
        # Base64 has three spellings of a text, by the number of bytes before it.
        forms = [key, *(b64encode(key[skip:].encode()).decode() for skip in range(3))]
        runs = {form[at : at + run] for form in forms for at in range(len(form) - run + 1)}
        spelt = "|".join("".join(map(_spellings, text)) for text in sorted(runs))
        self.pattern = re.compile(f"(?=({spelt}))") if run >= SHORTEST else None

    def __call__(self, text: str) -> str:
        parts, end = [], -1
        for match in self.pattern.finditer(text) if self.pattern else []:
            if match.start() > end:
                parts += [text[max(end, 0) : match.start()], "[key]"]
            end = max(end, match.end(1))
        return "".join(parts) + text[max(end, 0) :]


def _spellings(character: str) -> str:
    """As itself, and as JSON, an address or HTML may escape it."""
    if character.isalnum():
        return character
    code = ord(character)
    escaped = rf"\\{{1,4}}u00{code:x}|%(?:25)?{code:x}|&#x{code:x};|&#0?{code};|&[a-z]{{2,6}};"
    return rf"(?:\\{{0,4}}{re.escape(character)}|(?i:{escaped}))"
