"""Text that is safe to show: it holds no secret, and steers neither a terminal nor CI."""

import os
import re
from collections.abc import Mapping
from functools import lru_cache
from urllib.parse import unquote

MASK = "***"

_SECRET_NAME = re.compile(
    r"(?:TOKEN|SECRETS?|PASSWORD|PASSWD|PASSPHRASE|CREDENTIALS?|APIKEY|(?:API|ACCESS|PRIVATE)_KEY)"
    r"(?:$|_(?!(?:.*_)?(?:FILE|PATH|DIR)$))|_(?:KEY|PAT|AUTH|PWD)$",
    re.IGNORECASE,
)
# A shorter value, such as "1" or "false", would be found in text that never held the secret.
_SHORTEST_SECRET = 8
# A user name alone is often a token, though not for ssh.
_URL_LOGIN = re.compile(r"(?<=://)(?!git@)[^/\s\"<>]{1,2000}(?=@)")
_PASSWORD_WITH_SLASH = re.compile(r"://[^/\s:@]+:(?!\d+/)([^\s@/]*/[^\s@]*)@")
_URL_QUERY_SECRET = re.compile(
    r"([?&][\w-]{0,30}(?:token|key|secret|password|sig|signature|credential|auth)=)([^&#\s\"'<>`]+)",
    re.IGNORECASE,
)

# C0 and C1 but for tab and line feed, Unicode's line breaks and direction marks, and surrogates.
_CONTROL = re.compile(
    r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]",
)
# GitHub's runner takes `##[` anywhere in a line. Any other `::` is left alone, for C++ names.
_CI_COMMAND = re.compile(
    r":(?=:(?:error|warning|notice|debug|echo|group|endgroup|stop-commands|save-state|"
    r"(?:add|set|remove|internal)-[a-z-]{1,30})(?:::| ))|##(?=(?:vso)?\[)",
    re.IGNORECASE,
)


def printable(text: str) -> str:
    """Without secrets, and with control characters and CI's commands spelt out as plain text."""
    text = without_secrets(text).replace("\r\n", "\n")
    text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text)
    return _CI_COMMAND.sub(r"\g<0>\\", text)


def one_line(text: str) -> str:
    """For a foreign text that must not pass for several lines of ours."""
    return " ".join(printable(text).splitlines())


def without_secrets(text: str) -> str:
    """Masks the secrets that the environment holds, and the credentials in any URL."""
    for secret in _secrets(tuple(os.environ.items())):
        text = text.replace(secret, MASK)
    if "://" in text:
        text = _URL_QUERY_SECRET.sub(rf"\1{MASK}", _URL_LOGIN.sub(MASK, text))
    return text


def environment_without_secrets(environment: Mapping[str, str]) -> dict[str, str]:
    """IREE_REGRESS_PASS_ENV names the variables that a child gets all the same."""
    passed = environment.get("IREE_REGRESS_PASS_ENV", "").replace(",", " ").split()
    return {
        name: value
        for name, value in environment.items()
        if name in passed or not _secrets_in(name, value)
    }


@lru_cache(maxsize=1)
def _secrets(environment: tuple[tuple[str, str], ...]) -> list[str]:
    """Longest first, since one may hold another."""
    found = {secret for name, value in environment for secret in _secrets_in(name, value)}
    found |= {line.strip() for secret in found for line in (unquote(secret), *secret.splitlines())}
    # A variable such as GOOGLE_APPLICATION_CREDENTIALS only says where a secret is.
    paths = {secret for secret in found if secret.startswith("/") and os.path.exists(secret)}
    return sorted((s for s in found - paths if len(s) >= _SHORTEST_SECRET), key=len, reverse=True)


@lru_cache(maxsize=1024)
def _secrets_in(name: str, value: str) -> tuple[str, ...]:
    if name.lower().endswith("_proxy") and "://" not in value:
        value = f"http://{value}"  # A proxy may be given with no scheme.
    logins = [login.partition(":")[2] or login for login in _URL_LOGIN.findall(value)]
    logins += _PASSWORD_WITH_SLASH.findall(value)
    queries = [secret for _, secret in _URL_QUERY_SECRET.findall(value)] if "://" in value else []
    return (*logins, *queries, *([value] if _SECRET_NAME.search(name) else []))
