"""Asking a server that speaks OpenAI's chat protocol."""

import os
import re
from concurrent.futures import CancelledError, ThreadPoolExecutor, as_completed
from contextlib import suppress
from pathlib import Path

from httpx2 import InvalidURL

from noisymt.core.errors import InputError
from noisymt.core.lines import MAX_LINE_CHARACTERS, fitted
from noisymt.systems.base import Runtime
from noisymt.systems.folder import Manifest
from noisymt.systems.http import Http
from noisymt.systems.lines.backend import Answer, Backend, Keep
from noisymt.systems.lines.client import Client
from noisymt.systems.lines.keys import without_key
from noisymt.systems.lines.prompts import without_reasoning
from noisymt.systems.lines.replies import ReplyError

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
# What to do about a failure, by the first of these that its message holds.
ADVICE = {
    "^status 400.*max_tokens.*max_completion_tokens.* instead": (
        "In `request`, give `max_completion_tokens` in place of `max_tokens`."
    ),
    "^status 4(00|22).*temperature": "To send none, give `request: {temperature: null}`.",
    r"^status 4(00|22).*\bseed\b": "To send none, give `send_seed: false`.",
    "^status 401": "Check the key, and that `key_variable` names its variable.",
    "^status 404": "Check `url` and `model`.",
    "^status 402|insufficient_quota": "The account's quota is spent, so raise it.",
    "^Retry-After|^status 429": "Run again later, or lower `requests_at_once`.",
    "`timeout`": "Raise it, or give `request` a token limit to end a model that loops.",
    "over the limit of": "Give `request` a token limit.",
}


class Server(Backend):
    may_be_away = True
    may_drift = True  # Its rounding depends on its batch, and its cache of prompts repeats that.

    def __init__(self, folder: Path, manifest: Manifest, system: Http, runtime: Runtime) -> None:
        self.name, self.system, self.languages = folder.name, system, manifest.languages
        fields = {"model": system.model, "temperature": 0} | system.request
        if system.seed and system.send_seed is not False:
            fields["seed"] = system.seed.number
        self.fields = {name: value for name, value in fields.items() if value is not None}
        # A reply that ended by itself is the same under any token limit.
        shaping = sorted(item for item in self.fields.items() if item[0] not in TOKEN_LIMITS)
        self.identity = [system.url, system.version, shaping, system.messages("", self.languages)]
        if system.seed:
            self.seed = system.seed
            self.unseeded = Server(
                folder, manifest, system.model_copy(update={"seed": None}), runtime
            )
            if system.send_seed is False:
                self.identity = [self.identity, system.seed.number]
        self.key = os.environ.get(system.key_variable or "", "").strip()

    def answer(self, texts: list[str], keep: Keep) -> None:
        """After a failure or Ctrl-C, no request begins, but those under way end and are kept."""

        def ask(text: str) -> None:
            try:
                with suppress(CancelledError):
                    keep({text: self._answer(client, text)})
            except ReplyError as error:
                client.stopped.set()
                raise self._explained(error, text, client.line.tries) from None

        with self._client() as client, ThreadPoolExecutor(self.system.requests_at_once) as pool:
            try:
                for done in as_completed([pool.submit(ask, text) for text in texts]):
                    done.result()
            finally:
                client.stopped.set()

    def refuse_cut(self, cut: list[str], of: int) -> None:
        if self.system.cut_replies == "refuse":
            raise InputError(
                f"{self.name}: {len(cut):,} of {of:,} replies were cut before their end, such "
                f"as that to {cut[0][:60]!r}. Raise `request.max_tokens` (for OpenAI, "
                "`max_completion_tokens`), or give `cut_replies: blank` to count each as no "
                "answer. The other replies are kept."
            )

    def migrated(self, source: str, text: str) -> str | None:
        """That release kept a failure as a blank, most reasoning, and bytes that were not UTF-8."""
        if "\ufffd" in text and "\ufffd" not in source:
            return None
        return self._without_key(without_reasoning(text, source)) or None

    def _client(self) -> Client:
        variable = self.system.key_variable
        if variable and not (self.key and self.key.isascii() and self.key.isprintable()):
            raise InputError(f"{self.name}: set the environment variable {variable} to the key.")
        try:
            return Client(self.system, self.key)
        except InvalidURL as error:
            raise InputError(f"{self.name}: `url`: {error}.") from None

    def _answer(self, client: Client, source: str) -> Answer:
        """An empty reply is asked for once more."""
        first = self._reply(client, source)
        if first.fault != "empty":
            return first
        second = self._reply(client, source)
        return second._replace(
            tokens_read=first.tokens_read + second.tokens_read,
            tokens_written=first.tokens_written + second.tokens_written,
        )

    def _reply(self, client: Client, source: str) -> Answer:
        reply = client.ask(self.fields | {"messages": self.system.messages(source, self.languages)})
        reply = reply._replace(model=self._without_key(fitted(reply.model, 200)))
        text = without_reasoning(reply.text, source)
        if (reply.text.strip() and not text) or len(text) > MAX_LINE_CHARACTERS:
            return reply._replace(text="", fault="cut")
        return reply._replace(text=self._without_key(text))

    def _without_key(self, text: str) -> str:
        """A stand-in, such as `anything` or `sk-no-key-required`, takes no word from a text."""
        is_a_word = re.fullmatch("[a-zA-Z]{1,15}", self.key)
        return text if is_a_word else without_key(text, self.key, run=16)

    def _explained(self, error: ReplyError, source: str, tries: int) -> InputError:
        said = without_key(str(error)[:4000], self.key, run=8)
        cause = " ".join("".join(c if c.isprintable() else " " for c in said).split())
        advice = next((f" {ADVICE[sign]}" for sign in ADVICE if re.search(sign, cause)), "")
        failed = f"failed {tries} times" if tries > 1 else "failed"
        return InputError(
            f"{self.name}: {self.system.url} {failed} on {source[:60]!r}: "
            f"{cause[:400].rstrip('.')}.{advice} The finished lines are kept."
        )
