"""The programs that RUN and INPUT lines find first on their path.

Each of the toolchain's programs is a small script that logs how the real one ended, because a
pipeline's status does not say who failed. One that the toolchain lacks is a script too, so that
another IREE on the path can never stand in for it.
"""

import os
import shlex
import tempfile
from pathlib import Path

from iree_regress.evaluation.filecheck import FileCheck
from iree_regress.evaluation.python_filecheck import NO_VERDICT
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.toolchain.programs import Programs
from iree_regress.toolchain.toolchain import Toolchain

LOG_VARIABLE = "IREE_REGRESS_SHIM_LOG"

_IREE_PROGRAMS = (
    "iree-benchmark-module",
    "iree-check-module",
    "iree-convert-parameters",
    "iree-create-parameters",
    "iree-dump-module",
    "iree-dump-parameters",
    "iree-link",
    "iree-opt",
    "iree-reduce",
    "iree-run-mlir",
    "iree-run-module",
)
_LOG = f'>> "${LOG_VARIABLE}"'
# A kill from outside is logged even where the line expects a failure, or ignores it.
_KILLED = "|".join(str(128 + number) for number in process.OUTSIDE_SIGNALS)
_NOT = f"""
crash=; [ "$1" = --crash ] && {{ crash=1; shift; }}
command -v "$1" > /dev/null || {{ echo "not-found $1" {_LOG}; exit 127; }}
IREE_REGRESS_MAY_CRASH=$crash IREE_REGRESS_MAY_FAIL=1 "$@"; status=$?
case $status in {_KILLED}) echo "killed $status ${{1##*/}}" {_LOG}; esac
[ $status -gt 128 ] && {{ [ -n "$crash" ]; exit; }}
[ $status -ne 0 ] && [ -z "$crash" ]
"""


def is_own_build(toolchain: Toolchain) -> bool:
    """Unlike a published wheel, it may have assertions, sanitizers and symbols."""
    return not (toolchain.identity and toolchain.version.published)


def write_shims(parent: Path, programs: Programs, filecheck: FileCheck, *, copy: bool) -> Path:
    """With `copy`, what each program says is kept, wherever its line sends that."""
    scripts = {name: _absent(name) for name in _IREE_PROGRAMS}
    scripts |= {name: _logged(name, path, copy) for name, path in programs.paths.items()}
    scripts["not"] = _NOT
    folder = Path(tempfile.mkdtemp(dir=parent))
    if not filecheck.is_llvm:
        scripts["FileCheck"] = _python_filecheck(filecheck)
    elif len(filecheck.command) > 1:
        scripts["FileCheck"] = f'exec {shlex.join(filecheck.command)} "$@"\n'
    else:
        (folder / "FileCheck").symlink_to(filecheck.command[0])
    for name, body in scripts.items():
        (folder / name).write_bytes(os.fsencode(f"#!/bin/sh\n{body}"))
        (folder / name).chmod(0o755)
    # Either way the shell would pass them by, and take whichever IREE it finds next.
    if os.pathsep in str(folder) or not os.access(folder / "not", os.X_OK):
        raise Fault(
            f"RUN and INPUT lines cannot start programs from {parent.parent}, which is mounted "
            f"noexec or has a '{os.pathsep}' in its path; TMPDIR names another folder"
        )
    return folder


def _logged(name: str, path: Path, copy: bool) -> str:
    command = f'{shlex.quote(str(path))} "$@"'
    return f"""
{_copying(name, command) if copy else f"{command}; status=$?"}
case $status in {_KILLED}) echo "killed $status" {shlex.quote(name)} {_LOG}; esac
if [ $status -gt 128 ]; then wanted=$IREE_REGRESS_MAY_CRASH; else wanted=$IREE_REGRESS_MAY_FAIL; fi
[ $status -eq 0 ] || [ -n "$wanted" ] || echo "failed" {shlex.quote(name)} $status {_LOG}
exit $status
"""


def _copying(name: str, command: str) -> str:
    """Where both streams go to one place they share the pipe, which keeps their order."""
    tee = f'tee "${LOG_VARIABLE}.$$"'
    return f"""
echo "copy $$" {shlex.quote(name)} {_LOG}
exec 8>&1; both=; [ /dev/stdout -ef /dev/stderr ] && both=1
status=$({{ {{ [ -n "$both" ] && exec 8>&1; {command} 2>&1 >&8 8>&- 9>&-; echo $? >&9; }} \\
  | {tee} >&2; }} 9>&1)
"""


def _absent(name: str) -> str:
    return f'echo "absent {name}" {_LOG}; exit 127\n'


def _python_filecheck(filecheck: FileCheck) -> str:
    return f"""
said=$({shlex.join(filecheck.command)} "$@" 2>&1); status=$?
[ $status -ne {NO_VERDICT} ] || printf 'filecheck-lacks %s\\n' "$said" {_LOG}
[ -z "$said" ] || printf '%s\\n' "$said" >&2
exit $status
"""
