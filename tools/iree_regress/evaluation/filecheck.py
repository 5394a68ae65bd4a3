"""Which FileCheck the RUN lines get: LLVM's if there is one, else the one in Python."""

import os
import shutil
import sys
from dataclasses import dataclass
from pathlib import Path

from iree_regress.system.faults import Fault
from iree_regress.system.settings import setting

REMEDY = (
    "install LLVM's FileCheck (Debian: llvm-19-tools) and put it on the path, or name it in "
    "IREE_REGRESS_FILECHECK"
)


@dataclass(frozen=True)
class FileCheck:
    command: tuple[str, ...]
    identity: str
    is_llvm: bool


def find_filecheck() -> FileCheck:
    chosen = setting("FILECHECK")
    if chosen and chosen != "python":
        if not (found := shutil.which(chosen)):
            raise Fault(f"IREE_REGRESS_FILECHECK: {chosen} is not a program")
        return _llvm(Path(found))
    if not chosen and (found := shutil.which("FileCheck") or _newest_versioned()):
        return _llvm(Path(found))
    script = Path(__file__).with_name("python_filecheck.py")
    return FileCheck((sys.executable, "-I", "-S", str(script)), "built-in FileCheck", False)


def _llvm(path: Path) -> FileCheck:
    path = path.absolute()
    stat = path.stat()
    return FileCheck((str(path),), f"{path} {stat.st_size} {stat.st_mtime_ns}", True)


def _newest_versioned() -> str | None:
    """Debian installs it as FileCheck-19."""
    found = {
        int(number): str(path)
        for folder in reversed(os.get_exec_path())
        for path in Path(folder).glob("FileCheck-*")
        if (number := path.name.removeprefix("FileCheck-")).isdecimal() and os.access(path, os.X_OK)
    }
    return found[max(found)] if found else None
