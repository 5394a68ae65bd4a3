"""`export --as issue`: IREE's bug form, filled in, beside a script that shows the bug."""

import platform
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from iree_regress.evaluation.workspace import Workspace
from iree_regress.execution.emulator.launch import ORDERS
from iree_regress.exporting.folder import deliver
from iree_regress.exporting.subject import Subject
from iree_regress.failures.failure import Failure, Outcome, Stage
from iree_regress.mlir import source
from iree_regress.records.ranges import version_ranges
from iree_regress.records.rows import Boundary
from iree_regress.reproducer.kept import environment_for, kept_workspace
from iree_regress.reproducer.program import Unportable, without_folders
from iree_regress.reproducer.script import (
    BUG_SHOWS,
    OUT,
    PROGRAM,
    SCRIPT,
    Reproducer,
    wrapped,
)
from iree_regress.reproducer.symptoms import failures_to_show
from iree_regress.system import markdown
from iree_regress.system.faults import Fault
from iree_regress.system.safe_text import printable

ISSUE = "issue.md"
# GitHub takes 65,536 characters for a whole issue.
_LARGEST_PROGRAM = 20_000
_DIAGNOSIS_LINES = 20
_STEPS_OF_A_SCRIPT = 8
_EXPECTED = {
    Outcome.CRASH: "It should not crash.",
    Outcome.HANG: "It should finish.",
    Outcome.ERROR: "It should compile.",
    Outcome.RUN_ERROR: "The module should run.",
    Outcome.WRONG: "The expected values are those that PyTorch computes.",
    Outcome.CHECK: "The check should hold.",
}


def export_issue(
    candidates: Sequence[Subject], folder: Path, boundary: Boundary | None = None
) -> Subject:
    """The script is run before anything is written, and has to show the bug."""
    subject = next((each for each in candidates if each.result.outcome.is_failure), None)
    if not subject:
        raise Fault(_nothing_to_report(candidates))
    plan, result = subject.plan, subject.result
    failures = failures_to_show(result.failures)
    with kept_workspace(plan, result) as work:
        reproducer = Reproducer(plan, work, failures, work.folder / "export")
        try:
            reproducer.write()
            order = _order_that_shows_the_bug(subject, work, reproducer.folder)
        except Unportable as reason:
            raise Fault(f"{plan.repro.id} cannot be exported: {reason}") from None
        (reproducer.folder / ISSUE).write_text(
            printable(_issue(subject, reproducer, order, boundary))
        )
        deliver(reproducer.folder, folder)
    return subject


def _nothing_to_report(candidates: Sequence[Subject]) -> str:
    plan = candidates[0].plan
    text = f"{plan.repro.id} does not fail on IREE {plan.toolchain.version}: "
    text += ", and ".join(each.summary for each in candidates)
    for each in candidates:
        if bad := each.last_bad:
            target = [] if plan.repro.plain else ["--target", str(each.plan.requested)]
            options = shlex.join(["--iree", bad.version.name, *target])
            return f"{text}. Its record has the bug last on {bad.version}: export it with {options}"
    return f"{text}. Name a toolchain that has the bug with --iree"


def _order_that_shows_the_bug(subject: Subject, work: Workspace, folder: Path) -> str:
    """Of the emulator's waves, which matters only in a race."""
    is_race = any(failure.race for failure in subject.result.failures)
    for order in ORDERS if is_race else ORDERS[:1]:
        settings = environment_for(subject.plan, work, order)
        finished = work.run(
            ["bash", folder / SCRIPT], env=settings, timeout=_STEPS_OF_A_SCRIPT * work.timeout
        )
        shutil.rmtree(folder / OUT, ignore_errors=True)
        if finished.status == BUG_SHOWS and not finished.timed_out:
            return order
    raise Unportable(
        f"a script with IREE's programs alone does not show this failure "
        f"({subject.result.headline}). It ends with:\n{finished.last_lines()}"
    )


def _issue(subject: Subject, reproducer: Reproducer, order: str, boundary: Boundary | None) -> str:
    """The fields of .github/ISSUE_TEMPLATE/bug_report.yml, as GitHub lays them out."""
    failures, repro = reproducer.failures, subject.plan.repro
    title = repro.summary.partition(". ")[0].rstrip(".") or without_folders(failures[0].headline)
    fields = {
        "What happened?": _what_happened(subject, failures),
        "Steps to reproduce your issue": _steps(reproducer),
        "What component(s) does this issue relate to?": [_components(failures[0])],
        "Version information": _version(subject),
        "Additional context": [*_beginning(boundary), *_context(subject, failures[0], order)]
        or ["_No response_"],
    }
    parts = [f"# {markdown.text(title[:200])}"]
    parts += [part for label, body in fields.items() for part in (f"### {label}", *body)]
    return "\n\n".join(parts) + "\n"


def _what_happened(subject: Subject, failures: Sequence[Failure]) -> list[str]:
    plan, first = subject.plan, failures[0]
    where = "" if plan.repro.plain else f" for {markdown.code(str(plan.target))}"
    lines = [line for each in failures for line in each.diagnosis.splitlines()[:_DIAGNOSIS_LINES]]
    refusal = next((e for e in plan.recipe.expectations if e.outcome is Outcome.ERROR), None)
    expected = _EXPECTED[first.outcome]
    if refusal and first.stage in (Stage.COMPILE, Stage.EXPECT):
        expected = f"It should be refused with {markdown.code(refusal.pattern)}."
    parts = [markdown.text(plan.repro.summary)] if plan.repro.summary else []
    parts += [f"With IREE {markdown.text(_name(subject))}{where}:"]
    parts += [markdown.block(map(without_folders, lines)), expected]
    if first.stack:
        parts += ["The top of the stack:", markdown.block(map(without_folders, first.stack))]
    return parts


def _steps(reproducer: Reproducer) -> list[str]:
    program = reproducer.folder / PROGRAM
    commands = [f"mkdir -p {OUT}", *map(wrapped, reproducer.commands)]
    parts = [
        f"Unpack the attached folder, put IREE's programs on the path, and run `bash {SCRIPT}`. "
        "It exits with 1 if the bug shows, with 0 if it does not, and with 125 if something else "
        "fails. It runs these commands:",
        markdown.block(commands, "shell"),
    ]
    if expected := sorted(path.name for path in reproducer.folder.glob("expected-*")):
        names = ", ".join(map(markdown.code, expected))
        parts.append(f"Then it compares what they wrote with {names}.")
    if program.stat().st_size <= _LARGEST_PROGRAM and not source.is_bytecode(program):
        lines = program.read_text(errors="replace").splitlines()
        if max(map(len, lines), default=0) <= markdown.LINE_LIMIT:
            parts += [f"`{PROGRAM}`:", markdown.block(lines, "mlir")]
    return parts


def _components(failure: Failure) -> str:
    """Wrong values and a run that fails may come of either."""
    return "Compiler, Runtime" if failure.outcome.needs_device else "Compiler"


def _name(subject: Subject) -> str:
    version = subject.plan.toolchain.version
    return version.name if version.published else "built from source"


def _version(subject: Subject) -> list[str]:
    commit = subject.plan.toolchain.commit()
    text = f"IREE {markdown.text(_name(subject))}" + f", commit {commit}" * bool(commit)
    return [f"{text}, on {platform.system()} {platform.machine()}."]


def _beginning(boundary: Boundary | None) -> list[str]:
    if not boundary or not boundary.before:
        return []
    commits = f": {markdown.link(boundary.compare_url)}" if boundary.compare_url else "."
    return [f"It began {markdown.text(without_folders(str(boundary)))}{commits}"]


def _context(subject: Subject, failure: Failure, order: str) -> list[str]:
    plan, parts = subject.plan, []
    bad = [entry.version for entry in subject.entries if entry.reproduced]
    bad = bad if subject.shows_the_bug else []  # The record's bug is another one.
    good = [entry.version for entry in subject.entries if entry.outcome is Outcome.PASS]
    if failure.outcome.needs_device:
        good = [e.version for e in subject.entries if e.outcome is Outcome.PASS and e.ran]
    ranges = {"The bug shows on": bad, "The program passes on": good}
    if lines := [f"{words} {version_ranges(each)}." for words, each in ranges.items() if each]:
        parts += ["Recorded on IREE's releases:", markdown.bullets(map(markdown.text, lines))]
    if failure.emulated:
        parts.append(
            f"This was seen on an emulator of the MI300 ({plan.target.chip}), not on a GPU. The "
            "script uses `--device=hip`, so it runs on an MI300. It also runs on the emulator of "
            "iree-regress, with `IREE_HIP_DYLIB_PATH=file:LIBRARY` "
            f"`IREE_REGRESS_EMULATOR_CHIP={plan.target.chip}` "
            f"`IREE_REGRESS_EMULATOR_ORDER={order}`."
        )
    elif failure.outcome.needs_device and subject.result.ran_on not in ("", "cpu"):
        parts.append(f"This was seen on {markdown.text(subject.result.ran_on)}.")
    if plan.repro.issues:
        parts += ["Related reports:", markdown.bullets(map(markdown.link, plan.repro.issues))]
    return parts
