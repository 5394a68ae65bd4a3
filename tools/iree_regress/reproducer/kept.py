"""The reproducer of a failure whose folder was kept, and running it on this machine."""

import os
import shlex
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.result import Result
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.emulated import Emulator
from iree_regress.execution.emulator.launch import ORDERS, environment
from iree_regress.failures.failure import Stage
from iree_regress.reproducer.script import SCRIPT, Reproducer
from iree_regress.reproducer.symptoms import failures_to_show
from iree_regress.system.faults import Fault

# For these, no single command of IREE's fails.
_NEEDS_A_SCRIPT = (Stage.LIMIT, Stage.EXECUTION, Stage.RESULT, Stage.ARGUMENT)


@contextmanager
def kept_workspace(plan: Plan, result: Result) -> Iterator[Workspace]:
    with plan.toolchain.open() as programs:
        yield Workspace.of(plan, programs, Path(result.kept), None)


def needs_a_script(result: Result) -> bool:
    return bool(result.kept and result.failures and result.failures[0].stage in _NEEDS_A_SCRIPT)


def with_script(plan: Plan, result: Result) -> Result:
    """With a command that fails as the result did, and the expected values in its folder."""
    with kept_workspace(plan, result) as work:
        folder = work.folder / "reproducer"
        shutil.rmtree(folder, ignore_errors=True)
        failures = [replace(each, described=False) for each in result.failures]
        try:
            Reproducer(plan, work, failures_to_show(failures), folder).write()
            settings = environment_for(plan, work, ORDERS[result.failures[0].race])
        except (Fault, OSError):  # The finding stands without it.
            return result
    path = f'PATH={shlex.quote(settings.pop("PATH").partition(os.pathsep)[0])}:"$PATH"'
    words = [path, *(f"{name}={shlex.quote(value)}" for name, value in settings.items())]
    command = " ".join([*words, "bash", shlex.quote(str(folder / SCRIPT))])
    return replace(result, commands=(*result.commands[:1], command))


def environment_for(plan: Plan, work: Workspace, order: str = ORDERS[0]) -> dict[str, str]:
    """In which a script or a lit test finds this toolchain, FileCheck and the emulator."""
    shutil.rmtree(folder := work.folder / "bin", ignore_errors=True)
    folder.mkdir()
    commands = {name: (str(path),) for name, path in work.programs.paths.items()}
    for name, command in (commands | {"FileCheck": plan.session.filecheck.command}).items():
        (folder / name).write_text(f'#!/bin/sh\nexec {shlex.join(command)} "$@"\n')
        (folder / name).chmod(0o755)
    settings = {"PATH": os.pathsep.join([str(folder), *os.get_exec_path()])}
    if isinstance(executor := plan.executor(), Emulator):
        settings |= environment(executor.library, plan.target.chip, order)
    return settings
