"""The pytest entry point. In a project with no corpus it collects nothing, and adds no option."""

import os
from collections.abc import Generator, Sequence
from dataclasses import dataclass

import pytest

from iree_regress.plugin.detection import corpus_in_reach

_TAKE_A_PATH = ("--iree", "--iree-toolchain", "--suite", "--iree-suite")


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, args: list[str]
) -> Generator[None, object, object]:
    plugins, given = early_config.pluginmanager, early_config.invocation_params.args
    joined = _with_paths_joined(given)
    if len(joined) < len(given) and corpus_in_reach(early_config, joined):
        plugins.register(_Restart(joined))
        early_config.known_args_namespace.noconftest = True
        args.clear()
        return (yield)
    # After the project's conftests, whose own options have the first claim to a name.
    result = yield
    plugins.import_plugin("iree_regress.plugin.collection")
    plugins.import_plugin("iree_regress.plugin.summary")
    if corpus_in_reach(early_config, args):
        plugins.import_plugin("iree_regress.plugin.options")
    return result


@dataclass(eq=False)
class _Restart:
    """pytest picks its rootdir and ini file before it knows any plugin's options, so it has taken
    the DIR of `--iree DIR` for a folder of tests. It starts again, with `--iree=DIR`."""

    args: list[str]

    @pytest.hookimpl(tryfirst=True)
    def pytest_cmdline_main(self, config: pytest.Config) -> int:
        if capture := config.pluginmanager.get_plugin("capturemanager"):
            capture.stop_global_capturing()
        return pytest.main(self.args, config.invocation_params.plugins)


def _with_paths_joined(args: Sequence[str]) -> list[str]:
    joined: list[str] = []
    for arg in args:
        if joined and joined[-1] in _TAKE_A_PATH and os.path.exists(arg):
            joined[-1] += f"={arg}"
        else:
            joined.append(arg)
    return joined
