import os

import pytest
from hypothesis import HealthCheck, settings

from iree_regress.system.settings import cache_folder
from iree_regress.toolchain.store import store_folder
from support import Project

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def isolated_cache(tmp_path_factory):
    """Results and kept files are the tests' own; toolchains and the emulator are the user's."""
    cache = tmp_path_factory.mktemp("cache")
    for shared in (store_folder(), cache_folder() / "emulator"):
        shared.mkdir(parents=True, exist_ok=True)
        (cache / shared.name).symlink_to(shared)
    with pytest.MonkeyPatch.context() as patch:
        for name in ("GITHUB_TOKEN", "GH_TOKEN", "GITHUB_STEP_SUMMARY"):
            patch.delenv(name, raising=False)
        for name in os.environ.keys() & {"IREE_REGRESS_FILECHECK", "IREE_REGRESS_CACHE_LIMIT"}:
            patch.delenv(name)
        patch.setenv("IREE_REGRESS_CACHE", str(cache))
        patch.setenv("TMPDIR", str(tmp_path_factory.mktemp("tmp")))
        # Nothing is there, so no test can reach for the real page.
        patch.setenv("IREE_REGRESS_NIGHTLY_INDEX", (cache / "no-nightlies.html").as_uri())
        yield cache


@pytest.fixture
def project(tmp_path):
    return Project(tmp_path / "project")


collect_ignore = ["records/format_1"]
