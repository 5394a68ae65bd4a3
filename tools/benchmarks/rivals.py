"""The corpus's work with no harness: as bare commands, and as lit tests."""

import re
import shlex
import subprocess
import sys
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from iree_regress.evaluation.observing import take_steps
from iree_regress.evaluation.plan import make_plan, ruled_out
from iree_regress.evaluation.session import Session
from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.executor import Executor
from iree_regress.reference.oracle import expected_values
from iree_regress.repro.substitutions import substitute_shell
from iree_regress.running.jobs import Job
from iree_regress.system import process

# The harness turns both off, and so do the bare programs and the lit suite.
_ONE_THREAD = "--mlir-disable-threading"
_ENVIRONMENT = {"LLVM_DISABLE_SYMBOLIZATION": "1"}
_SCRIPTS = Path(sys.executable).parent


@dataclass
class Rehearsal(Workspace):
    """An evaluation that leaves its inputs in its folder, and notes the programs it ran."""

    calls: list[list[str]] = field(default_factory=list)
    compiled: bool = False

    def run(self, argv: Sequence[process.Argument], **options: Any) -> process.Finished:
        self.calls.append(list(map(str, argv)))
        return super().run(argv, **options)

    @property
    def executions(self) -> list[list[str]]:
        return [argv for argv in self.calls if argv[0] == str(self.programs.runtime)]


def rehearse(job: Job, session: Session, folder: Path) -> Rehearsal | None:
    plan = make_plan(job.repro, job.target, job.toolchain, job.flags, session)
    if ruled_out(plan):
        return None
    device = plan.executor()
    reference = plan.recipe.reference if isinstance(device, Executor) else None
    folder.mkdir(parents=True)
    with job.toolchain.open() as programs:
        work = Rehearsal.of(plan, programs, folder, None)
        expected = expected_values(job.repro, reference) if reference else None
        failures = take_steps(work, device, expected).failures
    work.compiled = all(failure.subject != "compile" for failure in failures)
    return work


def run_bare(rehearsals: Sequence[Rehearsal], workers: int) -> None:
    """Only the native compiler and runtime: no dump, FileCheck, limit or comparison."""

    def replay(work: Rehearsal) -> None:
        commands = [[*work.bare_compile(), _ONE_THREAD], *work.executions]
        statuses = [_status(argv, work) for argv in commands]
        assert work.compiled == (statuses[0] == 0), f"{work.repro.id} went another way"

    with ThreadPoolExecutor(workers) as pool:
        list(pool.map(replay, rehearsals))


def _status(argv: Sequence[str], work: Rehearsal) -> int | None:
    """None for a hang."""
    with suppress(subprocess.TimeoutExpired):
        return subprocess.run(
            argv, cwd=work.folder, env=_ENVIRONMENT, capture_output=True, timeout=work.timeout
        ).returncode
    return None


def write_lit_suite(rehearsals: Sequence[Rehearsal], folder: Path) -> None:
    """Through pip's scripts, with the harness's settings and its FileCheck. Limits and the
    comparison are left out, which favours lit."""
    folder.mkdir()
    settings = [
        "import lit.formats",
        "config.name = 'corpus'",
        "config.suffixes = ['.test']",
        "config.test_format = lit.formats.ShTest(execute_external=True)",
        f"config.environment.update({_ENVIRONMENT})",
    ]
    (folder / "lit.cfg.py").write_text("\n".join(settings))
    for number, work in enumerate(rehearsals):
        lines = (f"RUN: {command.replace('%', '%%')}\n" for command in _lit_commands(work))
        (folder / f"{number}.test").write_text("".join(lines))


def _lit_commands(work: Rehearsal) -> list[str]:
    checks = [substitute_shell(command, work.words) for command in work.recipe.runs.values()]
    dumps = [flag for flag in work.calls[0] if "-dump-" in flag] if checks else []
    compiler = [str(_SCRIPTS / "iree-compile"), *work.bare_compile()[1:], *dumps, _ONE_THREAD]
    commands = [f"cd {shlex.quote(str(work.folder))}", shlex.join(compiler)]
    if not work.compiled:
        return [commands[0], f"! timeout {work.timeout:g} {commands[1]}"]
    commands += [shlex.join([str(_SCRIPTS / "iree-run-module"), *a[1:]]) for a in work.executions]
    filecheck = shlex.join(work.session.filecheck.command)
    for check in checks:
        commands.append(re.sub(r"(?<!\S)iree-", f"{_SCRIPTS}/iree-", check))
        commands[-1] = commands[-1].replace("FileCheck", filecheck)
    return commands
