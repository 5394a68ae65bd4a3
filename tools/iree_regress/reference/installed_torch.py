"""Which torch there is, told without importing it or numpy."""

import importlib.metadata
from functools import cache


@cache
def torch_version() -> str | None:
    try:
        return importlib.metadata.version("torch")
    except importlib.metadata.PackageNotFoundError:
        return None
