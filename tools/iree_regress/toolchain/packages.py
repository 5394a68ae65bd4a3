"""The Python packages that a repro pins."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from iree_regress.system.files import digest_of
from iree_regress.toolchain import store


@contextmanager
def leased_packages(pins: tuple[str, ...]) -> Iterator[Path]:
    """The folder of a PACKAGES line: without dependencies, so that the host's torch serves."""
    # Scripts in bin/ name the Python that unpacked them, and another one may be gone by now.
    python = (sys.prefix, sys.implementation.cache_tag)
    name = f"packages-{digest_of(sorted(pins), python)[:12]}"
    with store.lease(name, ", ".join(pins), lambda into: store.install_wheels(pins, into)) as path:
        yield path
