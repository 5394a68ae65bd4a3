"""A small client of GitHub's REST API. The token goes to the API's own host and nowhere else."""

import json
import os
import time
from collections.abc import Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, Self

import httpx

from iree_regress.system.faults import Fault
from iree_regress.system.parallel import raise_if_cancelled
from iree_regress.system.progress import notice
from iree_regress.system.safe_text import without_secrets
from iree_regress.system.settings import setting

TOKEN_HINT = "set GITHUB_TOKEN or GH_TOKEN"
_ATTEMPTS = 3
_LONGEST_WAIT = 90.0  # seconds; a longer rate limit is a fault that says when it ends
_ANSWER_LIMIT = 64 << 20

Query = Mapping[str, str | int]


class NotFound(Fault):
    """404 or 410: it never existed, is private, or has expired."""


class GitHub:
    """An address is a path of the API, such as /repos/iree-org/iree, or a whole URL."""

    def __init__(self) -> None:
        self.api = _parsed(setting("GITHUB_API", "https://api.github.com").rstrip("/"))
        self._token = (os.environ.get("GITHUB_TOKEN") or os.environ.get("GH_TOKEN", "")).strip()
        if not (self._token.isascii() and self._token.isprintable()):
            raise Fault("GITHUB_TOKEN or GH_TOKEN holds a character that no token has")
        self._client = httpx.Client(
            headers={"User-Agent": "iree-regress"},
            follow_redirects=True,
            timeout=httpx.Timeout(60, connect=15),
            event_hooks={"request": [self._authorize]},
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._client.close()

    @property
    def has_token(self) -> bool:
        return bool(self._token)

    def get(self, address: str, query: Query | None = None) -> Any:
        """One JSON answer."""
        with self._opened(address, query) as response:
            return _json(response)

    def items(self, address: str, query: Query | None = None, key: str = "") -> Iterator[Any]:
        """The entries of every page. `key` names the list where a page is an object."""
        following: str | None = address
        query = {"per_page": 100, **(query or {})}
        while following:
            with self._opened(following, query) as response:
                page = _json(response)
            entries = page.get(key) if key and isinstance(page, dict) else page
            if not isinstance(entries, list):
                raise Fault(f"{_place(response.url)} did not answer with a list")
            yield from entries
            following, query = response.links.get("next", {}).get("url"), None

    def download(self, address: str, into: Path, limit: int) -> None:
        """Stream at most `limit` bytes to a file, which is not left behind by a failure."""
        try:
            with self._opened(address) as response, into.open("wb") as file:
                file.writelines(_chunks(response, limit))
        except BaseException:
            into.unlink(missing_ok=True)
            raise

    def _is_api(self, url: httpx.URL) -> bool:
        return (url.scheme, url.netloc) == (self.api.scheme, self.api.netloc)

    def _authorize(self, request: httpx.Request) -> None:
        """Runs for each hop of a redirect too."""
        request.headers.pop("Authorization", None)
        if self._is_api(request.url):
            request.headers["Accept"] = "application/vnd.github+json"
            request.headers["X-GitHub-Api-Version"] = "2022-11-28"
            if self._token:
                request.headers["Authorization"] = f"Bearer {self._token}"

    @contextmanager
    def _opened(self, address: str, query: Query | None = None) -> Iterator[httpx.Response]:
        url = _parsed(f"{self.api}{address}" if address.startswith("/") else address)
        try:
            with closing(self._send(url.copy_merge_params(query) if query else url)) as response:
                yield response
        except httpx.HTTPError as error:
            cause = str(error) or type(error).__name__
            raise Fault(f"cannot reach {_place(url)}: {cause}") from None

    def _send(self, url: httpx.URL) -> httpx.Response:
        attempt = 1
        while True:
            response = self._client.send(self._client.build_request("GET", url), stream=True)
            if response.is_success:
                return response
            with closing(response):
                message = _message(response)
            limited = _rate_limit_wait(response, message, attempt)
            wait = attempt if response.is_server_error else limited
            if wait is None or wait > _LONGEST_WAIT or attempt == _ATTEMPTS:
                raise self._refusal(url, response, message, limited)
            notice(f"{url.host} answered {response.status_code}; trying again in {wait:.0f} s")
            _sleep(wait)
            attempt += 1

    def _refusal(
        self, url: httpx.URL, response: httpx.Response, message: str, wait: float | None
    ) -> Fault:
        status = response.status_code
        text = f"{_place(url)} answered {status} {without_secrets(message)[:300]}"
        anonymous = self._is_api(url) and not self._token
        if wait is not None:
            hint = f"; {TOKEN_HINT} for a higher one" if anonymous else ""
            return Fault(f"{text}: the rate limit ends in {wait / 60:.0f} min{hint}")
        if status in (404, 410):
            return NotFound(text)
        if status in (401, 403) and self._is_api(response.url):
            return Fault(f"{text}: {TOKEN_HINT} to a token that may read it")
        return Fault(text)


def _parsed(address: str) -> httpx.URL:
    try:
        return httpx.URL(address)
    except httpx.InvalidURL as error:
        raise Fault(f"{address!r} is not a URL: {error}") from None


def _place(url: httpx.URL) -> str:
    """Without the query, which in a download link is a credential."""
    return str(url.copy_with(query=None, userinfo=b""))


def _chunks(response: httpx.Response, limit: int) -> Iterator[bytes]:
    size = 0
    for chunk in response.iter_bytes():
        raise_if_cancelled()
        size += len(chunk)
        if size > limit:
            raise Fault(f"{_place(response.url)} is larger than {limit:,} bytes")
        yield chunk


def _json(response: httpx.Response) -> Any:
    try:
        return json.loads(b"".join(_chunks(response, _ANSWER_LIMIT)))
    except ValueError:
        raise Fault(f"{_place(response.url)} did not answer with JSON") from None


def _message(response: httpx.Response) -> str:
    try:
        return f"({_json(response)['message']})"
    except (Fault, KeyError, TypeError):
        return f"({response.reason_phrase})"


def _rate_limit_wait(response: httpx.Response, message: str, attempt: int) -> float | None:
    """The seconds until a rate limit ends; None where the answer is not one."""
    if response.status_code not in (403, 429):
        return None
    headers = response.headers
    if (after := headers.get("retry-after", "")).isdecimal():
        return float(after)
    reset = headers.get("x-ratelimit-reset", "")
    if headers.get("x-ratelimit-remaining") == "0" and reset.isdecimal():
        return max(float(reset) - time.time(), 0) + 1
    # Only its message may tell a secondary limit. GitHub asks for a minute, and then ever longer.
    is_limit = response.status_code == 429 or "rate limit" in message.lower()
    return 30.0 * 2**attempt if is_limit else None


def _sleep(seconds: float) -> None:
    end = time.monotonic() + seconds
    while time.monotonic() < end:
        raise_if_cancelled()
        time.sleep(0.1)
