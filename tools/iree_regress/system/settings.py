"""Settings, all from IREE_REGRESS_* environment variables."""

import os
from functools import cache
from pathlib import Path

import platformdirs

from iree_regress.system.faults import Fault
from iree_regress.system.sizes import parse_size


def setting(name: str, default: str = "") -> str:
    return os.environ.get(f"IREE_REGRESS_{name}") or default


def size_setting(name: str, default: int) -> int:
    try:
        return parse_size(setting(name, str(default)))
    except ValueError as error:
        raise Fault(f"IREE_REGRESS_{name}: {error}") from None


def cache_folder() -> Path:
    return Path(setting("CACHE") or _users_cache()).absolute()


@cache
def _users_cache() -> str:
    return platformdirs.user_cache_dir("iree-regress")


def nightly_index() -> str:
    return setting("NIGHTLY_INDEX", "https://iree.dev/pip-release-links.html")
