"""`noisymt.load` for a system that is given by its keys, and has no folder of its own."""

import json
import weakref
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from typing import Any

from noisymt.core.errors import InputError
from noisymt.systems.base import Runtime, Translator
from noisymt.systems.folder import access_to, open_system
from noisymt.systems.inline import folder_of


def open_declared(
    keys: Mapping[str, Any], languages: Sequence[str] | None, device: str
) -> Translator:
    if "kind" not in keys:
        raise InputError("load: give the system's kind, as in {'kind': 'command', ...}.")
    if isinstance(languages, str) or not languages or len(languages) != 2:
        raise InputError("languages: give the system's source and target, as in ('en', 'de').")
    written = json.dumps(dict(keys), ensure_ascii=False, default=str)  # JSON is YAML too.
    with ExitStack() as stack:
        folder = stack.enter_context(folder_of(written, list(languages)))
        # Whoever writes a program or an address has allowed it.
        translator = open_system(folder, Runtime(device, None, access_to(folder, allow_calls=True)))
        weakref.finalize(translator, stack.pop_all().close)  # It reads the folder as it works.
    return translator
