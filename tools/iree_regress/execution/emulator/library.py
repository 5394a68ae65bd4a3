"""Building the emulator from its C++ sources, once for each machine and version of them."""

import atexit
import os
import platform
import shlex
import shutil
import sys
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, partial
from pathlib import Path

from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.files import digest_of, file_digest
from iree_regress.system.locks import locked
from iree_regress.system.progress import notice
from iree_regress.system.settings import cache_folder
from iree_regress.toolchain import store

SOURCES = Path(__file__).parent / "native"
ZIG_VERSION = "0.16.0"
_NAME = "libamdhip64.so"
_BUILD_SECONDS = 900

_FLAGS = (
    *("-std=c++20", "-O2", "-ftree-vectorize", "-fPIC", "-shared", "-pthread"),
    *("-fvisibility=hidden", "-fwrapv", "-fno-strict-aliasing"),
    # No arithmetic is fused or reordered, so that every host gives the same bits.
    *("-ffp-contract=off", "-fno-math-errno", "-fno-trapping-math"),
    # A thread of the library may still be ending when the runtime unloads it.
    "-Wl,-z,nodelete",
)
_X86_FLAGS = ("-march=native", "-mprefer-vector-width=512")

_one_at_a_time = threading.Lock()


@cache
def emulator_identity() -> str:
    """Changes whenever the emulator might give another result."""
    sources = sorted([*SOURCES.glob("*.cpp"), *SOURCES.glob("*.h")])
    return digest_of(_FLAGS, [(path.name, file_digest(path)) for path in sources])


def emulator_library() -> Path:
    """The stand-in for libamdhip64, which has been seen to load."""
    with _one_at_a_time:
        found = _library_or_problem(cache_folder() / "emulator")
    if isinstance(found, str):
        raise Fault(f"the emulator cannot be built: {found}")
    return found


@cache
def _library_or_problem(folder: Path) -> Path | str:
    library = folder / f"{digest_of(emulator_identity(), _host())[:16]}-{_NAME}"
    if library.exists() and not _load_problem(library):
        return library
    # A folder that cannot be written, or one from which nothing may be loaded, is not the end.
    with suppress(OSError):
        folder.mkdir(parents=True, exist_ok=True)
        with locked(folder / "build.lock"):
            if library.exists() and not _load_problem(library):
                return library
            if problem := _build(library):
                return problem
        if not _load_problem(library):
            return library
    try:
        temporary = Path(tempfile.mkdtemp(prefix="iree-regress-emulator-"))
        atexit.register(shutil.rmtree, temporary, ignore_errors=True)
        return _build(temporary / _NAME) or temporary / _NAME
    except OSError as error:
        return str(error)


def _host() -> list[str]:
    """A cache may be shared by machines, and the library uses all that this one's CPU has."""
    features = ""
    with suppress(OSError), Path("/proc/cpuinfo").open() as lines:
        features = next((line for line in lines if line.startswith("flags")), "")
    return [platform.machine(), *platform.libc_ver(), features]


def _build(library: Path) -> str:
    """Gives the problem, if there is one. The library appears whole or not at all."""
    staged = library.with_suffix(".partial")
    staged.touch()
    notice("Building the MI300 emulator, once ...")
    try:
        with tempfile.TemporaryDirectory(prefix="iree-regress-build-") as folder:
            built = Path(folder) / _NAME
            if problem := _compile_with_any(built):
                return problem
            shutil.copy(built, staged)
        staged.replace(library)
        return ""
    finally:
        staged.unlink(missing_ok=True)


def _compile_with_any(library: Path) -> str:
    problems = []
    for compiler in _system_compilers():
        if not (problem := _compile(compiler, library)):
            return ""
        problems.append(f"{compiler[0]}: {problem}")
    install = partial(store.install_wheels, [f"ziglang=={ZIG_VERSION}"])
    label = f"a C++ compiler (ziglang {ZIG_VERSION})"
    try:
        with store.lease(f"ziglang-{ZIG_VERSION}", label, install) as folder:
            problem = _compile([str(folder / "ziglang" / "zig"), "c++", "-s"], library)
    except Fault as fault:
        problem = str(fault)
    if not problem:
        return ""
    problems = problems or ["there is no C++ compiler on the PATH"]
    return "; ".join([*problems, f"ziglang: {' '.join(problem.split())}"])


def _system_compilers() -> list[list[str]]:
    commands = [shlex.split(os.environ.get("CXX", "")), ["c++"], ["g++"], ["clang++"]]
    found: dict[Path, list[str]] = {}
    for command in commands:
        if command and (program := shutil.which(command[0])):
            found.setdefault(Path(program).resolve(), command)
    return list(found.values())


def _compile(compiler: Sequence[str], library: Path) -> str:
    flags = [*_FLAGS, *(_X86_FLAGS if platform.machine() == "x86_64" else ())]
    zig_cache = str(library.with_name("zig-cache"))
    finished = process.run(
        [*compiler, *flags, SOURCES / "emulator.cpp", "-o", library],
        env={"ZIG_GLOBAL_CACHE_DIR": zig_cache, "ZIG_LOCAL_CACHE_DIR": zig_cache},
        timeout=_BUILD_SECONDS,
    )
    if finished.ok:
        return _load_problem(library)
    if finished.timed_out:
        return f"it took more than {_BUILD_SECONDS} s"
    errors = [line for line in finished.output.splitlines() if "error" in line]
    return errors[0][:500] if errors else finished.last_lines(1) or f"status {finished.status}"


def _load_problem(library: Path) -> str:
    """Tried in a process of its own, since a library that is cut short kills whoever loads it."""
    script = "import ctypes, sys; ctypes.CDLL(sys.argv[1]).hipInit"
    finished = process.run([sys.executable, "-I", "-S", "-c", script, library])
    return "" if finished.ok else f"the library does not load: {finished.last_lines(1)}"
