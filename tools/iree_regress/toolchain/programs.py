"""The native programs in a folder, and what they say of themselves."""

import os
import re
import shlex
import tempfile
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from iree_regress.failures.output import raise_if_set_up_failed
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.toolchain import releases

_NATIVE = ("iree/compiler/_mlir_libs", "iree/_runtime_libs")
# Native programs come before bin/, where pip puts scripts that start a Python first.
_PLACES = (
    *(f"{root}{part}" for root in ("", "lib/python*/site-packages/", "*/") for part in _NATIVE),
    "tools",
    "bin",
)
_LINKER_VARIABLE = "IREE_LLVM_EMBEDDED_LINKER_PATH"
PROBE_PROGRAM = """
func.func @main(%x: tensor<4xf32>) -> tensor<4xf32> {
  %y = arith.addf %x, %x : tensor<4xf32>
  return %y : tensor<4xf32>
}
"""


@dataclass(frozen=True)
class Programs:
    paths: dict[str, Path]

    @classmethod
    def under(cls, *roots: Path) -> "Programs":
        """Those of a CMake build, an install, a virtual environment or unpacked wheels."""
        paths: dict[str, Path] = {}
        for root in roots:
            for folder in [*(f for place in _PLACES for f in sorted(root.glob(place))), root]:
                for path in folder.glob("iree-*"):
                    if path.is_file() and not path.suffix:
                        paths.setdefault(path.name, path)
        paths.pop("iree-regress", None)
        if "iree-compile" not in paths:
            raise Fault(f"{roots[0]} holds no iree-compile (looked in it, tools/, bin/ and wheels)")
        return cls(paths)

    def path(self, name: str) -> Path:
        if name not in self.paths:
            raise Fault(
                f"there is no {name} with {self.paths['iree-compile']}: build or install it"
            )
        if not os.access(self.paths[name], os.X_OK):
            raise Fault(f"{self.paths[name]} is not executable")
        return self.paths[name]

    @property
    def compiler(self) -> Path:
        return self.path("iree-compile")

    @property
    def runtime(self) -> Path:
        return self.path("iree-run-module")

    def environment(self, folder: Path) -> dict[str, str]:
        """For a program that runs in `folder`.

        The compiler hands its linker's path and its temporary files to a shell unquoted, so a
        space in either would fail every compile for a CPU.
        """
        temporary = str(folder) if _is_one_word(folder) else "."
        env = {"TMPDIR": temporary, "LLVM_DISABLE_SYMBOLIZATION": "1"}
        if (linker := self._linker_that_needs_quotes) and _LINKER_VARIABLE not in os.environ:
            env[_LINKER_VARIABLE] = linker.name
            env["PATH"] = os.pathsep.join([str(linker.parent), *os.get_exec_path()])
        return env

    @cached_property
    def _linker_that_needs_quotes(self) -> Path | None:
        linker = self.paths.get("iree-lld")
        return linker if linker and not _is_one_word(linker.resolve()) else None

    @cached_property
    def version_and_commit(self) -> tuple[str, str]:
        """As --version prints them; either may be empty."""
        text = self._ask(self.compiler, "--version")
        found = re.search(r"IREE compiler version (\d\S*)?(?:.*@ ([0-9a-f]{7,40}))?", text)
        return (found[1] or "", found[2] or "") if found else ("", "")

    @cached_property
    def _compiler_flags(self) -> frozenset[str]:
        text = self._ask(self.compiler, "--help-hidden")
        return frozenset(re.findall(r"^\s+(--[\w-]+)", text, re.MULTILINE))

    def knows(self, flag: str) -> bool:
        return flag in self._compiler_flags

    def complaint_about(self, flag: str) -> str:
        """Why the compiler refuses this flag or its value; empty if it takes it."""
        output = process.run([self.compiler, flag, "--version"], timeout=60).output
        found = re.search(r"Unknown command line argument '.*?'|for the -.* option: .*", output)
        return found[0] if found else ""

    def chip_flag(self, family: str) -> str | None:
        return next(filter(self.knows, releases.CHIP_FLAGS[family]), None)

    @cached_property
    def writes_raw_outputs(self) -> bool:
        return releases.RAW_OUTPUT_HELP in self._ask(self.runtime, "--help")

    @cached_property
    def has_hip_driver(self) -> bool:
        if "iree-run-module" not in self.paths:
            return False
        drivers = process.run([self.runtime, "--list_drivers"], timeout=60).output
        return bool(re.search(r"^\s*hip:", drivers, re.MULTILINE))

    @cached_property
    def has_gfx940(self) -> bool:
        """Tried out, for a build that the version table cannot place."""
        if not (chip_flag := self.chip_flag("rocm")):
            return False
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "probe.mlir").write_text(PROBE_PROGRAM)
            flags = [f"{releases.BACKEND_FLAG}=rocm", f"{chip_flag}=gfx940", "-o", "probe.vmfb"]
            finished = process.run(
                [self.compiler, "probe.mlir", *flags],
                cwd=Path(folder),
                env=self.environment(Path(folder)),
                timeout=60,
            )
        raise_if_set_up_failed(finished.output, "iree-compile")
        return finished.ok

    @cached_property
    def has_lavapipe(self) -> bool:
        """Tried out, since no help text lists the targets."""
        chip = f"{self.chip_flag('vulkan')}={releases.LAVAPIPE_NAME}"
        flags = [f"{releases.BACKEND_FLAG}=vulkan-spirv", chip, "--compile-to=preprocessing"]
        quiet = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
        return process.run([self.compiler, os.devnull, *flags], env=quiet, timeout=60).ok

    @staticmethod
    def _ask(program: Path, option: str) -> str:
        finished = process.run([program, option], timeout=60)
        if not finished.ok:
            raise Fault(
                f"`{program} {option}` fails with status {finished.status}, so this toolchain is "
                f"broken:\n{finished.last_lines()}"
            )
        return finished.output


def _is_one_word(path: Path) -> bool:
    return shlex.quote(str(path)) == str(path)
