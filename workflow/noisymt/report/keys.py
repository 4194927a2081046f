"""Hiding the keys that a system's settings or an address may hold, before a page shows them."""

import os
import re
from itertools import pairwise
from typing import Any

HIDDEN = "HIDDEN"
SHORTEST_KEY = 8  # A shorter value of a variable would be found in other words by chance.

_NAME = r"(?:(?<![a-z])|api|auth|access)(?:key|token|secret|password|passwd|auth|authorization)"
_ENDS_IN_A_NAME = re.compile(rf"(?i){_NAME}$")
_KEYS = [
    # Each has what stands before the key as its group.
    rf"""(?i)({_NAME}["']?\s*[=:]\s*["']?(?:(?:bearer|basic|[\w-]+-key)\s+)?)[^\s"'&]+""",
    rf"""(?i)((?<!\S)--?[\w-]*{_NAME}\s+["']?|\bbearer\s+)[^\s"']+""",
    r"(://)[^/\s@]+(?=@)",
    r"""(?i)([?&][\w-]*(?:sig|signature|credential)=)[^\s"'&]+""",
    r"()\b(?:sk-|hf_|gsk_|AIza)[\w-]{20,}",
]


def without_keys(settings: Any) -> Any:
    """A key is known by the name before it, by its shape, or as the value of a variable."""
    if isinstance(settings, dict):
        return {name: _after(str(name), value) for name, value in settings.items()}
    if isinstance(settings, list):
        return [
            _after(before if str(before).startswith("-") else "", word)
            for before, word in pairwise(["", *settings])
        ]
    if not isinstance(settings, str):
        return settings
    for variable, value in os.environ.items():
        if _ENDS_IN_A_NAME.search(variable) and len(value) >= SHORTEST_KEY:
            settings = settings.replace(value, HIDDEN)
    for pattern in _KEYS:
        settings = re.sub(pattern, rf"\1{HIDDEN}", settings)
    return settings


def _after(name: object, value: Any) -> Any:
    is_key = isinstance(value, str) and _ENDS_IN_A_NAME.search(str(name))
    return HIDDEN if is_key else without_keys(value)


def system_without_keys(system: dict[str, Any]) -> dict[str, Any]:
    """Only a program's arguments and a request's fields can hold one."""
    return system | {key: without_keys(system[key]) for key in ("run", "request") if key in system}
