"""Asking a server that speaks OpenAI's chat protocol."""

import json
import logging
import os
import threading
import time
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import suppress
from email.utils import parsedate_to_datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import httpx2 as httpx
import tenacity

from noisymt.core.errors import InputError
from noisymt.core.progress import logger
from noisymt.systems.base import Runtime
from noisymt.systems.folder import Manifest
from noisymt.systems.http import Http
from noisymt.systems.lines.answers import Answer, Backend, Keep
from noisymt.systems.lines.prompts import without_reasoning

TOKEN_LIMITS = ("max_tokens", "max_completion_tokens")
TRANSIENT = (408, 409, 429)  # These statuses, and those from 500, are worth another try.
FIRST_WAIT, LONGEST_WAIT, LONGEST_TOLD_WAIT = 0.5, 60, 3600  # Seconds.
LONGEST_REPLY = 2**24  # Bytes.
FINISHED = ("stop", "eos", "eos_token", "stop_sequence", "end_turn", "content_filter", "")
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")
FILTERED = " "  # Stands for the reply that a filter withheld, which is not asked for again.

logging.getLogger(httpx.__name__).setLevel(logging.WARNING)


class TransientError(Exception):
    """A failure that another try may not have."""


class Server(Backend):
    def __init__(self, folder: Path, manifest: Manifest, system: Http, runtime: Runtime) -> None:
        self.name, self.system, self.languages = folder.name, system, manifest.languages
        fields = {"model": system.model, "temperature": 0} | system.request
        self.fields = {name: value for name, value in fields.items() if value is not None}
        self.identity = self._identity()
        if system.seed:
            self.seed, self.unseeded_identity = system.seed, self.identity
            if system.send_seed is False:
                self.identity = [self.unseeded_identity, system.seed.number]
            else:
                self.fields["seed"] = system.seed.number
                self.identity = self._identity()
        self.condition = f"cut at {[*map(self.fields.get, TOKEN_LIMITS)]}"
        self.key = os.environ.get(system.key_variable or "", "").strip()
        self.not_before, self.stopped, self.has_told = 0.0, threading.Event(), False

    def _identity(self) -> list[object]:
        """It leaves out token limits, as a reply that ended by itself is the same under any."""
        system = self.system
        shaping = sorted(item for item in self.fields.items() if item[0] not in TOKEN_LIMITS)
        return [system.url, system.version, shaping, system.messages("", self.languages)]

    def answer(self, texts: list[str], keep: Keep) -> None:
        """After a failure or Ctrl-C, no request begins, but those under way end and are kept."""

        def ask(text: str) -> None:
            if answer := self._answer(client, text):
                keep({text: answer})

        system = self.system
        self.stopped.clear()
        with (
            httpx.Client(
                headers=self._headers(),
                timeout=system.timeout,
                limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
                trust_env=urlsplit(system.url).hostname not in THIS_MACHINE,  # For a proxy.
            ) as client,
            ThreadPoolExecutor(system.requests_at_once) as pool,
        ):
            try:
                for done in as_completed([pool.submit(ask, text) for text in texts]):
                    done.result()
            finally:
                self.stopped.set()

    def refuse_cut(self, cut: list[str], of: int) -> None:
        if self.system.cut_replies == "refuse":
            raise InputError(
                f"{self.name}: {len(cut):,} of {of:,} replies were cut at their token limit, such "
                f"as that to {cut[0][:60]!r}. Raise `request.max_tokens`, or give `cut_replies: "
                "blank` to count each as no answer. The other replies are kept."
            )

    def _headers(self) -> dict[str, str]:
        if not (variable := self.system.key_variable):
            return {}
        if not (self.key and self.key.isascii() and self.key.isprintable()):
            raise InputError(f"{self.name}: set the environment variable {variable} to the key.")
        return {"Authorization": f"Bearer {self.key}"}

    def _answer(self, client: Any, text: str) -> Answer | None:
        """An empty reply is asked for once more, and is then the model's answer."""
        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception_type((TransientError, httpx.RequestError)),
            stop=tenacity.stop_after_attempt(1 + self.system.retries),
            wait=tenacity.wait_exponential(FIRST_WAIT, LONGEST_WAIT)
            + tenacity.wait_random(0, FIRST_WAIT),
            sleep=self._sleep,
            before_sleep=self._tell_once,
            reraise=True,
        )
        try:
            first = retrying(self._request, client, text)
            if not first or first.text or first.condition:
                return first
            second: Answer | None = retrying(self._request, client, text)
            return second and second._replace(
                tokens_read=first.tokens_read + second.tokens_read,
                tokens_written=first.tokens_written + second.tokens_written,
            )
        except (InputError, TransientError, httpx.RequestError, httpx.InvalidURL) as error:
            self.stopped.set()
            tries = retrying.statistics.get("attempt_number", 1)
            failed = f"failed {tries} times" if tries > 1 else "failed"
            raise InputError(
                f"{self.name}: {self.system.url} {failed} on "
                f"{text[:60]!r}: {self._cause(error).rstrip('.')}. The finished lines are kept."
            ) from None

    def _tell_once(self, state: Any) -> None:
        if not self.has_told:
            self.has_told = True
            logger.info(
                "A request failed, and is tried again: %s", self._cause(state.outcome.exception())
            )

    def _cause(self, error: Exception) -> str:
        return " ".join(self._without_key(str(error) or type(error).__name__).split())[:400]

    def _sleep(self, seconds: float) -> None:
        self.stopped.wait(seconds)

    def _request(self, client: Any, text: str) -> Answer | None:
        while (wait := self.not_before - time.monotonic()) > 0 and not self.stopped.is_set():
            self._sleep(wait)
        if self.stopped.is_set():
            return None
        given = self.fields | {"messages": self.system.messages(text, self.languages)}
        deadline, body = time.monotonic() + self.system.timeout, b""
        with client.stream("POST", f"{self.system.url}/chat/completions", json=given) as reply:
            for chunk in reply.iter_bytes():  # The client's own timeout is for each of these.
                body += chunk
                if time.monotonic() > deadline or len(body) > LONGEST_REPLY:
                    raise TransientError("its reply did not end in time")
        said, status = body.decode(errors="replace"), reply.status_code
        if status in TRANSIENT or status >= 500:
            self._hold_all(reply.headers.get("Retry-After", ""))
            raise TransientError(f"status {status}: {said}")
        if status == 400 and '"content_filter"' in said:  # A refusal, in Azure's way.
            return Answer(FILTERED)
        if status != 200:
            raise InputError(f"status {status}: {said}")
        return self._read(said, text)

    def _hold_all(self, retry_after: str) -> None:
        seconds = 0.0
        with suppress(ValueError):
            seconds = parsedate_to_datetime(retry_after).timestamp() - time.time()
        with suppress(ValueError):
            seconds = float(retry_after)
        if seconds > LONGEST_TOLD_WAIT:
            raise InputError(f"it asks for a wait of {seconds / 3600:.1f} hours; run again then")
        if seconds > 10 and self.not_before < time.monotonic():
            logger.info("The server asks for a wait of %.0f seconds.", seconds)
        self.not_before = max(self.not_before, time.monotonic() + seconds)

    def _read(self, said: str, source: str) -> Answer:
        try:
            reply = json.loads(said)
            choice, usage = reply["choices"][0], reply.get("usage") or {}
            message, ending = choice["message"], (choice.get("finish_reason") or "").lower()
            text = message.get("content") or message.get("refusal") or ""
            if isinstance(text, list):
                text = "".join(part["text"] for part in text if part["type"] == "text")
            tokens = [int(usage.get(f"{side}_tokens") or 0) for side in ("prompt", "completion")]
            text = self._without_key(without_reasoning(text, source))
        except (ValueError, LookupError, TypeError, AttributeError):
            raise TransientError(f"its reply is not a chat's: {said}") from None
        if ending in ("length", "model_length"):
            return Answer("", tokens[0], tokens[1], self.condition)
        if ending not in FINISHED:
            raise TransientError(f"its reply ended by '{ending}'")
        if ending == "content_filter" and not text:
            text = FILTERED
        return Answer(text, tokens[0], tokens[1])

    def _without_key(self, text: str) -> str:
        """A server may echo the key. One as short as a word is a stand-in, such as `none`."""
        if len(self.key) < 8:
            return text
        for form in (self.key, json.dumps(self.key)[1:-1], self.key.replace("/", "\\/")):
            text = text.replace(form, "[key]")
        return text
