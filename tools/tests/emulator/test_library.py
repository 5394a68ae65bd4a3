"""Building the emulator. Most of these build a source of two lines in its place, to be quick."""

import os
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from iree_regress.execution.emulator import library
from iree_regress.execution.emulator.library import emulator_identity, emulator_library
from iree_regress.system.faults import Fault
from support import ROOT

needs_compiler = pytest.mark.skipif(not shutil.which("c++"), reason="needs a C++ compiler")


def forget():
    emulator_identity.cache_clear()
    library._library_or_problem.cache_clear()


@pytest.fixture
def sources(tmp_path, monkeypatch):
    folder = tmp_path / "the sources"
    folder.mkdir()
    (folder / "emulator.cpp").write_text(
        'extern "C" __attribute__((visibility("default"))) int hipInit() { return 0; }\n'
    )
    monkeypatch.setattr(library, "SOURCES", folder)
    monkeypatch.setenv("IREE_REGRESS_CACHE", str(tmp_path / "the cache"))
    for name in [name for name in os.environ if name.startswith("PIP_")]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("PIP_CONFIG_FILE", os.devnull)
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    forget()
    yield folder
    forget()


@needs_compiler
def test_it_is_built_once_by_threads_and_processes_together(sources, capsys):
    script = f"from iree_regress.execution.emulator import library as l; l.SOURCES = l.Path({str(sources)!r}); print(l.emulator_library())"
    others = [
        subprocess.Popen(
            [sys.executable, "-c", script],
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            text=True,
        )
        for _ in range(2)
    ]
    with ThreadPoolExecutor() as pool:
        (built,) = set(pool.map(lambda _: emulator_library(), range(4)))
    outputs = [other.communicate()[0] for other in others]
    assert [output.splitlines()[-1] for output in outputs] == [str(built)] * 2
    assert "".join([*outputs, capsys.readouterr().err]).count("Building") == 1
    assert built.parent == sources.with_name("the cache") / "emulator"


@needs_compiler
def test_other_sources_or_a_damaged_library_are_built_anew(sources):
    identity, first = emulator_identity(), emulator_library()
    size = first.stat().st_size
    os.truncate(first, 3000)
    forget()
    assert emulator_library() == first and first.stat().st_size == size
    (sources / "more.h").touch()
    forget()
    assert emulator_identity() != identity and emulator_library() != first


@needs_compiler
def test_a_cache_that_cannot_be_written(sources):
    sources.with_name("the cache").touch()
    built = emulator_library()
    assert built.exists() and built.parent.name.startswith("iree-regress-emulator-")


@needs_compiler
def test_a_compiler_that_does_not_work_is_passed_over(sources, monkeypatch):
    monkeypatch.setenv("CXX", "false")
    assert emulator_library().exists()


@needs_compiler
def test_the_compilers_complaint_is_the_reason(sources):
    (sources / "emulator.cpp").write_text("#error too old\n")
    with pytest.raises(
        Fault, match=r"cannot be built: c\+\+: .*too old.*; ziglang: pip cannot fetch"
    ):
        emulator_library()


def test_with_no_compiler_and_no_index_the_reason_names_both(sources, monkeypatch):
    monkeypatch.setenv("PATH", str(sources))
    monkeypatch.delenv("CXX", raising=False)
    with pytest.raises(Fault, match=r"no C\+\+ compiler on the PATH; ziglang: pip cannot fetch"):
        emulator_library()


@pytest.mark.skipif(
    not os.environ.get("IREE_REGRESS_TEST_ZIG"),
    reason="fetches 400 MB and takes minutes; set IREE_REGRESS_TEST_ZIG=1",
)
def test_with_no_compiler_ziglang_builds_one_that_passes_the_tests(tmp_path):
    (tmp_path / "sh").symlink_to(shutil.which("sh"))
    script = "from iree_regress.execution.emulator.library import *; print(emulator_library())"
    env = os.environ | {
        "PATH": str(tmp_path),
        "CXX": "",
        "IREE_REGRESS_CACHE": str(tmp_path / "cache"),
    }
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.returncode == 0 and "ziglang" in done.stderr, done.stderr
    tests = [
        ROOT / "tools/tests/emulator" / f"test_{name}.py"
        for name in ("integers", "floats", "matrices", "lanes", "memory")
    ]
    assert subprocess.run([sys.executable, "-m", "pytest", "-q", *tests], env=env).returncode == 0
