"""The `openai` client, made to try a failed reply again and to read no more than a limit."""

import logging
import threading
import time
from concurrent.futures import CancelledError
from contextlib import closing
from typing import Any
from urllib.parse import urlsplit

import httpx2 as httpx
import openai

from noisymt.core.progress import logger
from noisymt.systems.http import Http
from noisymt.systems.lines.backend import Answer
from noisymt.systems.lines.replies import ReplyError, read_reply

LONGEST_REPLY = 2 * 10**6  # Bytes.
MOST_TIMEOUTS = 3  # For one line. A model that loops would time out at every try.
THIS_MACHINE = ("localhost", "127.0.0.1", "::1")

for library in (httpx, openai):
    logging.getLogger(library.__name__).setLevel(logging.WARNING)


class Client(httpx.Client):
    """`openai` sends each try through `send`, and decides by what it gets whether to try again."""

    def __init__(self, system: Http, key: str) -> None:
        super().__init__(
            limits=httpx.Limits(max_connections=None, max_keepalive_connections=None),
            trust_env=urlsplit(system.url).hostname not in THIS_MACHINE,  # For a proxy.
        )
        self.api = openai.OpenAI(
            base_url=system.url,
            api_key="unused",
            timeout=system.timeout,
            max_retries=system.retries,
            http_client=self,
            on_retry=self._before_a_retry,
        )
        # It takes keys and headers from OPENAI_ variables, which may be meant for another server.
        self.own_headers: dict[str, Any] = dict.fromkeys(
            map(str.lower, self.api.default_headers), openai.omit
        )
        self.own_headers["content-type"] = "application/json"
        self.own_headers["authorization"] = f"Bearer {key}" if key else openai.omit
        self.seconds, self.stopped = system.timeout, threading.Event()
        self.not_before, self.has_told = 0.0, False
        self.line = threading.local()  # The tries and timeouts of the line that a thread asks.

    def ask(self, fields: dict[str, Any]) -> Answer:
        """Raises ReplyError, or CancelledError once `stopped` is set."""
        self.line.tries = self.line.timeouts = 0
        try:
            response = self.api.post(
                "/chat/completions",
                body=fields,
                cast_to=httpx.Response,
                options={"headers": self.own_headers},
            )
        except openai.APIStatusError as error:
            headers, cause = error.response.headers, error.response.extensions["failure"]
            wait = f"Retry-After is {headers['retry-after']}, " if "retry-after" in headers else ""
            raise ReplyError(f"{wait}{cause}") from None
        except openai.APIConnectionError as error:
            raise ReplyError(str(error.__cause__ or "") or error.message) from None
        answer: Answer = response.extensions["answer"]
        return answer

    def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        if self.stopped.wait(max(0, self.not_before - time.monotonic())):
            raise CancelledError
        self.line.tries += 1
        response, body = self._exchange(request)
        try:
            answer = read_reply(response.status_code, body)
        except ReplyError as error:
            if error.is_final:
                raise
            return httpx.Response(
                502 if response.is_success else response.status_code,
                headers={k: v for k, v in response.headers.items() if "retry" in k},
                request=request,
                extensions={"failure": error},
            )
        return httpx.Response(200, request=request, extensions={"answer": answer})

    def _exchange(self, request: httpx.Request) -> tuple[httpx.Response, bytes]:
        deadline, body = time.monotonic() + self.seconds, bytearray()
        try:
            with closing(super().send(request, stream=True)) as response:
                for chunk in response.iter_bytes():  # The client's timeout is for each of these.
                    body += chunk
                    if len(body) > LONGEST_REPLY:
                        raise ReplyError(f"its reply is over the limit of {LONGEST_REPLY:,} bytes")
                    if time.monotonic() > deadline:
                        raise httpx.ReadTimeout("")
        except httpx.ReadTimeout:
            self.line.timeouts += 1
            cause = f"no reply ended within its `timeout` of {self.seconds:g} seconds"
            if self.line.timeouts == MOST_TIMEOUTS:
                raise ReplyError(cause) from None
            raise httpx.ReadTimeout(cause) from None
        return response, bytes(body)

    def _before_a_retry(self, event: openai.RetryEvent) -> None:
        """A wait that the server asks for holds back every request."""
        if event.delay_source != "backoff":
            self.not_before = max(self.not_before, time.monotonic() + event.planned_delay)
        if not self.has_told or event.planned_delay > 10:
            self.has_told = True
            logger.info("A request failed, and is tried again in %.1f s.", event.planned_delay)
