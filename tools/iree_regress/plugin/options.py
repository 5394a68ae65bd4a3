"""The options of `run` that pytest takes too. Loaded only where there is a corpus."""

from typing import Any

import pytest

from iree_regress.system.faults import Fault

_REPEATED: dict[str, Any] = {"action": "append", "default": []}
# Each has a name of our own, and the name that `run` uses unless the project has taken that.
_OPTIONS: dict[tuple[str, str], dict[str, Any]] = {
    ("--iree-toolchain", "--iree"): {"help": "A toolchain; may repeat.", **_REPEATED},
    ("--iree-target", "--target"): {"help": "FAMILY[:CHIP]; may repeat.", **_REPEATED},
    ("--iree-flag", "--flag"): {"help": "An extra compiler flag; may repeat.", **_REPEATED},
    ("--iree-device", "--device"): {"help": "hip://0, emulator, none ...", **_REPEATED},
    ("--iree-require-run", "--require-run"): {"help": "A family that must run.", **_REPEATED},
    ("--iree-suite", "--suite"): {"help": "A suite in suites/, or its file."},
    ("--iree-no-cache", "--no-cache"): {"help": "Take no cached result.", "action": "store_true"},
}


def pytest_addoption(parser: pytest.Parser) -> None:
    free = {short for _, short in _OPTIONS if _is_free(parser, short)}
    group = parser.getgroup("iree-regress")
    for (own, short), settings in _OPTIONS.items():
        group.addoption(own, *({short} & free), **settings)


def pytest_sessionstart(session: pytest.Session) -> None:
    """A mistake in an option is reported once, and not as an error of each repro."""
    option = session.config.option
    names = ("suite", "target", "toolchain", "flag", "device", "require_run")
    if any(getattr(option, f"iree_{name}") for name in names):
        from iree_regress.plugin.state import state_of

        try:
            state = state_of(session.config)
            _ = state.matrices, state.devices
            if not (option.collectonly or option.setuponly or option.setupplan):
                state.check_targets()
        except Fault as fault:
            raise pytest.UsageError(str(fault)) from None


def _is_free(parser: pytest.Parser, name: str) -> bool:
    try:
        return bool(parser.parse_known_and_unknown_args([f"{name}=x"])[1])
    except pytest.UsageError:
        return False
