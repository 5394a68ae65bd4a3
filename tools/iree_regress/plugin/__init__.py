"""The pytest entry point. In a project with no corpus it collects nothing, and adds no option."""

from collections.abc import Generator

import pytest

from iree_regress.plugin.detection import corpus_in_reach


@pytest.hookimpl(wrapper=True)
def pytest_load_initial_conftests(
    early_config: pytest.Config, args: list[str]
) -> Generator[None, object, object]:
    # After the project's conftests, whose own options have the first claim to a name.
    result = yield
    early_config.pluginmanager.import_plugin("iree_regress.plugin.collection")
    if corpus_in_reach(early_config, args):
        early_config.pluginmanager.import_plugin("iree_regress.plugin.options")
    return result
