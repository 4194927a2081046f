"""Any server that speaks OpenAI's chat protocol, as a kind of system."""

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    Field,
    JsonValue,
    NonNegativeInt,
    PositiveFloat,
    WithJsonSchema,
    field_validator,
)

from noisymt.systems.lines.prompts import Prompted
from noisymt.systems.lines.settings import MaySample


class Http(MaySample, Prompted):
    shares_a_limit = True
    runs_locally = True  # A compute node may have no network, and has another `localhost`.

    kind: Literal["http"]
    """A model behind a server that speaks OpenAI's chat protocol."""
    url: str
    """The server's address, up to `/chat/completions`, such as `http://localhost:8080/v1`."""
    model: str
    """The model's name on that server."""
    key_variable: str | None = None
    """The name of the environment variable that holds the key. By default, no key is sent."""
    version: str = ""
    """Change this to have every line asked again, as after a change too slight to be noticed."""
    request: dict[str, Annotated[JsonValue, WithJsonSchema({})]] = Field(default={})
    """Further fields of each request. `temperature` is 0 by default, and `null` leaves one out."""
    send_seed: Literal[False] | None = None
    """With `samples`, `false` leaves `seed` out of each request, for a server that refuses it."""
    requests_at_once: int = Field(default=4, ge=1, le=256)
    """The most requests that wait for a reply at one time."""
    timeout: PositiveFloat = 120
    """The seconds that one request may take."""
    retries: NonNegativeInt = 6
    """How often to repeat a request that failed. One that times out is repeated twice at most."""
    cut_replies: Literal["refuse", "blank"] = "refuse"
    """A reply that reaches its token limit stops the job, or else counts as no answer."""

    # These two messages leave the value out, as it may be a key.

    @field_validator("url")
    @classmethod
    def _is_bare(cls, url: str) -> str:
        if not (re.fullmatch(r"https?://[^\s/@?#]+(/[^\s?#]*)?", url) and url.isprintable()):
            raise ValueError("give an http or https address with no password and no query")
        return url.rstrip("/").removesuffix("/chat/completions")

    @field_validator("key_variable")
    @classmethod
    def _is_a_name(cls, name: str | None) -> str | None:
        if name is not None and not re.fullmatch(r"[A-Z_][A-Z\d_]*", name):
            raise ValueError("give the variable's name in capitals, as MY_KEY, and never the key")
        return name

    @field_validator("request")
    @classmethod
    def _leaves_ours(cls, request: dict[str, JsonValue]) -> dict[str, JsonValue]:
        for field in request.keys() & {"model", "messages", "stream", "n"}:
            raise ValueError(f"noisymt sets `{field}` itself")
        return request

    def standalone_errors(self, key: str) -> Iterator[str]:
        yield from super().standalone_errors(key)
        if self.samples and self.request.get("temperature", 0) == 0:
            yield (
                f"{key}.samples: nothing is sampled at temperature 0; "
                "raise `request.temperature`, or leave this out."
            )
        if self.samples and "seed" in self.request:
            yield (
                f"{key}.request.seed: with `samples`, the experiment's seeds are sent, so leave "
                "this out. To send none, give `send_seed: false`."
            )

    def backend(self) -> str:
        return "lines.server:Server"

    def engine_name(self) -> str:
        return self.model

    def calls(self) -> list[str]:
        key = f", and send it the key in {self.key_variable}" if self.key_variable else ""
        return [f"the address {self.url}{key}"]

    def revision(self, folder: Path) -> str:
        return self.version
