"""The one compile of a repro for a target, and telling its ways of failing apart."""

import os
import shutil
import signal
from collections.abc import Iterable
from dataclasses import replace

from iree_regress.evaluation.shims import is_own_build
from iree_regress.evaluation.workspace import Workspace
from iree_regress.failures import output
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.repro.substitutions import names_in
from iree_regress.system import process
from iree_regress.toolchain import releases

# Above this, constants are left out of IR dumps, which would otherwise hold a dozen copies.
ELIDE_ABOVE_BYTES = 1 << 20

# One thread is quicker for small programs, and makes the first error the same every time.
ALWAYS = ("--mlir-disable-threading", "--mlir-print-op-on-diagnostic=false")
_SYMBOLIZER_SECONDS = 120
_LISTINGS = (".rocmasm", ".s", ".ptx", ".spirv.mlir")
# These name the pass that a signal arrives in, with no need of a symbolizer.
_NAME_THE_PASS = (
    "--mlir-pass-pipeline-crash-reproducer=reproducer.mlir",
    "--mlir-pass-pipeline-local-reproducer",
)


def compile_program(work: Workspace) -> Failure | None:
    """Leaves the module, and each IR phase and kernel file that a check will read."""
    bare = work.bare_compile()
    quiet = [*bare, *ALWAYS, *_elision(work)]
    argv = [*quiet, "--mlir-print-ir-after-failure", *_dump_flags(work)]
    finished = work.run(argv)
    where = ""
    if finished.timed_out:
        again = work.run([*quiet, *_NAME_THE_PASS], alone=True, timeout_signal=signal.SIGABRT)
        if again.timed_out:
            where = output.failing_pass(again.output)
        else:
            finished = work.run(argv, alone=True)
    if finished.crashed and output.dumps_after_a_failure(finished.output):
        # Printing invalid IR can crash. Only we asked for that, so the plain compile decides.
        where, finished = output.failing_pass(finished.output), work.run_patiently(quiet)
    # A pass pipeline in a flag that does not parse is reported and then ignored, with exit 0.
    unknown = output.is_unknown_to_release(finished.output)
    if finished.ok and not unknown:
        work.metrics["compile-seconds"] = round(finished.cpu_seconds, 3)
        if work.module.exists():
            work.metrics["module-size"] = work.module.stat().st_size
        _gather_dumps(work)
        return None
    (work.folder / "compile.log").write_text(finished.output)
    _gather_dumps(work, compiled=False)
    if finished.crashed:
        named = work.run([*quiet, *_NAME_THE_PASS], env=_aborting())
        where = output.failing_pass(named.output) or where
    where = where or output.failing_pass(finished.output)
    failure = output.failure_of(Stage.COMPILE, "iree-compile", finished, work.timeout)
    # Symbols take a second or more, which a sweep over the releases has no use for.
    if finished.crashed and (work.session.keep_failures or is_own_build(work.toolchain)):
        key = ("stack", work.toolchain, work.repro.id, where, failure.messages[:1])
        stack = work.session.once(key, lambda: _symbolized_stack(work, quiet))
        failure = replace(failure, stack=stack or failure.stack)
    refused = unknown or (
        failure.outcome is Outcome.ERROR and not where and not _reaches_a_pass(work)
    )
    return replace(failure, failing_pass=where, command=process.command_line(bare), refused=refused)


def _aborting() -> dict[str, str]:
    """Makes each sanitizer abort at its first report, since only a signal names the pass."""
    names = (f"{name}SAN_OPTIONS" for name in ("A", "UB", "T", "M"))
    options = "abort_on_error=1:halt_on_error=1:print_stacktrace=1"
    return {name: f"{os.environ.get(name, '')}:{options}" for name in names}


def _symbolized_stack(work: Workspace, argv: list[str]) -> tuple[str, ...]:
    """In a compile of its own, since a symbolizer may take longer than the time-out allows."""
    with_symbols = ["/usr/bin/env", "-u", "LLVM_DISABLE_SYMBOLIZATION", *argv]
    finished = work.run(with_symbols, env=_aborting(), timeout=_SYMBOLIZER_SECONDS + work.timeout)
    return output.failure_of(Stage.COMPILE, "iree-compile", finished, work.timeout).stack


def phases_read(work: Workspace) -> set[str]:
    names = _substitutions(work.recipe.runs.values())
    phases = {name[4:-1] for name in names if name.startswith("{ir:")}
    if work.recipe.has_limit("dispatches") or work.session.counts_dispatches:
        phases.add("flow")
    if work.target.shared_memory:
        phases.add("executable-targets")
    return phases


def _substitutions(commands: Iterable[str]) -> set[str]:
    return {name for command in commands for name in names_in(command)}


def _elision(work: Workspace) -> list[str]:
    if work.program.stat().st_size <= ELIDE_ABOVE_BYTES:
        return []
    return [f"{flag}=64" for flag in releases.ELISION_FLAGS if work.programs.knows(flag)]


def _dump_flags(work: Workspace) -> list[str]:
    flags = []
    if phases_read(work) and work.programs.knows(releases.PHASE_DUMP_FLAG):
        flags.append(f"{releases.PHASE_DUMP_FLAG}={work.dumps}")
    if work.target.shared_memory:
        flags.append(f"--iree-hal-dump-executable-binaries-to={work.dumps}")
    if "{isa}" in _substitutions(work.recipe.runs.values()):
        flags.append(f"--iree-hal-dump-executable-intermediates-to={work.dumps}")
    return flags


def _gather_dumps(work: Workspace, compiled: bool = True) -> None:
    for phase in phases_read(work):
        if dump := next(work.dumps.glob(f"*.{phase}.mlir"), None):
            dump.rename(work.ir(phase))
        elif compiled and not work.programs.knows(releases.PHASE_DUMP_FLAG):
            # The oldest releases cannot dump, so there each phase costs a compile of its own.
            stop = [f"--compile-to={phase}", "-o", str(work.ir(phase))]
            work.run_patiently([*work.compile_command(), work.program, *stop, *ALWAYS])
    listings = [p for p in sorted(work.dumps.glob("*")) if p.name.endswith(_LISTINGS)]
    for listing in listings:
        with work.isa.open("ab") as whole, listing.open("rb") as part:
            shutil.copyfileobj(part, whole)


def _reaches_a_pass(work: Workspace) -> bool:
    """A parse error and a failure after the last pass both name no pass; this tells them apart."""
    probe = ["--compile-to=input", "--mlir-print-ir-before-all", "-o", "probe.mlir"]
    finished = work.run([*work.compile_command(), work.program, *ALWAYS, *_elision(work), *probe])
    return finished.status != 1 or "IR Dump Before" in finished.output
