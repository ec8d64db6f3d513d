"""A model server that speaks the OpenAI protocol, and the consent that a distant one needs.

`http.client` follows no redirect and reads no proxy variable, so a request goes only to the host
that was checked.
"""

import json
import os
import re
import socket
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, partial
from http.client import HTTPConnection, HTTPException, HTTPSConnection
from ipaddress import ip_address
from typing import Any
from urllib.parse import SplitResult, urlsplit

from cedl_core.drafts.prompt import SENT, NonsenseError, plain
from cedl_core.runtime.errors import CedlError
from cedl_core.runtime.progress import Progress, Step, silent

KEY = "CEDL_MODEL_KEY"
"""The environment variable with the key, for a server that wants one."""
_ADDRESS = re.compile(r"https?://([\w.-]+|\[[\da-f:.]+\])(:\d+)?(/[\w./~-]*)?", re.ASCII | re.I)
_CONNECT_SECONDS, _POLL_SECONDS = 10, 0.1
_MOST_BYTES = 1_000_000
_MOST_TOKENS = 2_000
"""A draft takes about 150. The rest is for models that reason first."""


@dataclass(frozen=True)
class ModelServer:
    """`send_to` is the consent: the name of the host that may get texts, if it is not loopback."""

    address: str
    model: str = ""
    """May be left out if the server has only one."""
    send_to: str | None = None
    timeout: float = 300
    """Seconds for each reply."""

    def __post_init__(self) -> None:
        if not 0 < self.timeout < float("inf"):
            raise CedlError(f"The timeout must be above 0 seconds, not {self.timeout:g}.")
        self._url  # noqa: B018 - A bad address is refused at once.

    @cached_property
    def _url(self) -> SplitResult:
        address = self.address.strip()
        address = address if "://" in address else f"http://{address}"
        with suppress(ValueError):
            url = urlsplit(address)
            if _ADDRESS.fullmatch(address) and url.port != 0:
                return url
        raise CedlError(
            "That is not a model server’s address. Give one such as http://localhost:11434, "
            "without a user name, password or query."
        )

    @property
    def host(self) -> str:
        return self._url.hostname or ""

    @property
    def _target(self) -> str:
        """No name is looked up to decide what is local, since the answer could change."""
        return "127.0.0.1" if self.host == "localhost" else self.host

    @property
    def is_local(self) -> bool:
        with suppress(ValueError):
            return ip_address(self._target).is_loopback
        return False

    @property
    def disclosure(self) -> str:
        """What the user agrees to, for a server that is not local."""
        how = "unencrypted" if self._url.scheme == "http" else "over HTTPS"
        key = f" The key in {KEY} is sent too." * bool(os.environ.get(KEY))
        return f"{self.host} may be another computer. It will be sent, {how}, {SENT}{key}"

    @property
    def lacks_consent(self) -> bool:
        return not self.is_local and (self.send_to or "").lower() != self.host

    def models(self, progress: Progress = silent) -> list[str]:
        answer = self._ask("models", None, partial(progress, Step("Asking for the models")))
        match answer:
            case {"data": [*listed]}:
                names = [each.get("id") for each in listed if isinstance(each, dict)]
                if names := [name for name in names if isinstance(name, str) and plain(name)]:
                    return names
        raise CedlError(f"{self.address} lists no model. Load one there, or check the address.")

    def chosen_model(self, progress: Progress = silent) -> str:
        models = [self.model] if self.model else self.models(progress)
        if len(models) > 1:
            names = plain(", ".join(models))[:500]
            raise CedlError(f"{self.address} has several models. Choose one of {names}.")
        return models[0]

    def complete(
        self,
        messages: Sequence[Mapping[str, str]],
        schema: Mapping[str, Any],
        waiting: Callable[[], None],
    ) -> str:
        """The model's reply. `waiting` is called until it comes, and may raise to give up."""
        request = {
            "model": self.model,
            "messages": messages,
            "temperature": 0,
            "seed": 0,
            "max_tokens": _MOST_TOKENS,
            "response_format": {
                "type": "json_schema",
                "json_schema": {"name": "draft", "strict": True, "schema": schema},
            },
        }
        match self._ask("chat/completions", json.dumps(request).encode(), waiting):
            case {"choices": [{"finish_reason": "length"}, *_]}:
                raise NonsenseError("The model’s reply was cut off.")
            case {"choices": [{"message": {"content": str(content)}}, *_]}:
                return content
        raise NonsenseError("The server’s answer holds no reply.")

    def _ask(self, route: str, body: bytes | None, waiting: Callable[[], None]) -> object:
        if self.lacks_consent:
            raise CedlError(f"{self.disclosure} To agree, pass send_to={self.host!r}.")
        try:
            status, content = self._exchange(route, body, waiting)
        except TimeoutError as error:
            raise CedlError(
                f"{self.address} did not answer in time. Try a smaller model, or a longer timeout."
            ) from error
        except (OSError, HTTPException, UnicodeError) as error:
            cause = plain(getattr(error, "strerror", None) or str(error))[:200].rstrip(".")
            raise CedlError(
                f"{self.address} cannot be reached: {cause}. Start the model server, or check "
                "the address."
            ) from error
        if 300 <= status < 400:
            raise CedlError(
                f"{self.address} redirects elsewhere, and CEDL does not follow. Give the model "
                "server’s own address."
            )
        answer = None
        with suppress(ValueError, RecursionError):
            answer = json.loads(content)
        if status != 200:
            advice = f" Put its key in the variable {KEY}." * (status == 401)
            raise CedlError(f"{self.address} answered with error {status}{_cause(answer)}.{advice}")
        if answer is None:
            raise CedlError(f"{self.address} does not answer as a model server would. Check it.")
        return answer

    def _exchange(
        self, route: str, body: bytes | None, waiting: Callable[[], None]
    ) -> tuple[int, bytes]:
        """On a thread, since a socket's own timeout starts again with every byte that comes."""
        headers = {"Content-Type": "application/json"}
        if key := os.environ.get(KEY, "").strip():
            headers["Authorization"] = f"Bearer {key}"
        path = f"{self._url.path.rstrip('/') or '/v1'}/{route}"
        kind = HTTPSConnection if self._url.scheme == "https" else HTTPConnection
        connection = kind(self._target, self._url.port or kind.default_port)
        connection.timeout = min(_CONNECT_SECONDS, self.timeout)

        def send() -> tuple[int, bytes]:
            connection.request("POST" if body else "GET", path, body, headers)
            with connection.getresponse() as response:
                return response.status, response.read(_MOST_BYTES)

        waiting()
        deadline = time.monotonic() + self.timeout
        connection.connect()
        with connection.sock as line, ThreadPoolExecutor(1) as pool:
            line.settimeout(None)
            reply = pool.submit(send)
            try:
                while not wait([reply], _POLL_SECONDS).done:
                    waiting()
                    if time.monotonic() > deadline:
                        raise TimeoutError
                return reply.result()
            finally:
                with suppress(OSError):
                    line.shutdown(socket.SHUT_RDWR)  # Ends the thread, and the model's work.


def _cause(answer: object) -> str:
    match answer:
        case {"error": {"message": str(message)}} | {"error": str(message)}:
            return f": {plain(message)[:300].rstrip('.')}"
    return ""
