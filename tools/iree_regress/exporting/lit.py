"""`export --as lit`: one file for IREE's own tree, with nothing in it that IREE's lit lacks."""

import re
import shlex
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from iree_regress.evaluation.observing import build_module, workspace_for
from iree_regress.evaluation.workspace import Workspace
from iree_regress.exporting.subject import Subject
from iree_regress.failures.failure import Outcome, Stage
from iree_regress.failures.output import is_unknown_to_release, messages
from iree_regress.mlir import source
from iree_regress.repro.substitutions import names_in, substitute_shell
from iree_regress.repro.typos import CHECK_LINE, check_prefixes, prefixes_in
from iree_regress.reproducer.kept import environment_for
from iree_regress.reproducer.program import (
    Attachments,
    Unportable,
    bare_program,
    compile_flags,
    needs_our_set_up,
    runs_iree,
    without_folders,
)
from iree_regress.reproducer.script import shell_functions, wrapped
from iree_regress.reproducer.symptoms import filecheck_pattern
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.files import write_atomically
from iree_regress.system.safe_text import one_line, without_secrets

_LISTINGS = {"rocm": "rocmasm", "cpu": "s", "cuda": "ptx", "vulkan": "spirv.mlir"}
_METADATA = {
    "shared-memory": ".group_segment_fixed_size",
    "scratch": ".private_segment_fixed_size",
    "registers": ".vgpr_count",
    "spills": "gpr_spill_count",
}
_READS_A_DUMP = re.compile(r"FileCheck ([^|;&<>]*?) ?--input-file[= ]%(\{[^}]*\})([^|;&<>]*)")
_WRONG_VALUES = re.compile(r"\[FAILED\]|PRINTED-NOT: excluded")


@dataclass
class LitTest:
    subject: Subject
    work: Workspace
    lines: list[str] = field(default_factory=list)
    """The commands of its RUN lines."""
    comments: list[str] = field(default_factory=list)
    """The check lines that it gains."""
    remarks: list[str] = field(default_factory=list)
    """For the user."""
    made: set[str] = field(default_factory=set)
    passed: list[str] = field(default_factory=list)
    """The lines that were tried already."""

    def text(self) -> bytes:
        plan = self.subject.plan
        head = [f"RUN: {_broken(line)}" for line in self.lines] + ["XFAIL: *"] * plan.recipe.xfail
        links = [f"See {one_line(url)}" for url in plan.repro.issues]
        blocks = [head, self.comments, links]
        text = "".join("".join(f"// {line}\n" for line in b) + "\n" for b in blocks if b)
        return without_secrets(text).encode() + b"".join(self._program())

    def add_compile_time_checks(self, *, compiles: bool) -> None:
        """`compiles` says that a later line compiles the whole program."""
        plan = self.subject.plan
        if plan.recipe.input and not self._is_frozen:
            self.lines.append(f"{self._portable(plan.recipe.input, 'INPUT')} > %t.input.mlir")
        for number, command in plan.recipe.runs.items():
            self._add_run_line(self._portable(command, f"RUN {number}"))
        self._add_limits()
        if plan.repro.plain:
            return
        if expectations := plan.recipe.expectations:
            if any(each.outcome is not Outcome.ERROR for each in expectations):
                raise Unportable("it is a control: its EXPECT line tests this suite's own checks")
            refused = "2>&1 | FileCheck %s --check-prefix=REFUSED"
            self.lines.append(f"not {self.compile('-o /dev/null')} {refused}")
            self.comments += [f"REFUSED-DAG: {filecheck_pattern(e.pattern)}" for e in expectations]
        elif not compiles and not self.made & {"vmfb", "{isa}"}:
            self.lines.append(self.compile("-o /dev/null"))

    def compile(self, rest: str) -> str:
        has_input = self.subject.plan.recipe.input and not self._is_frozen
        return f"{self._compiler} {'%t.input.mlir' if has_input else '%s'} {rest}".rstrip()

    def file_for(self, name: str) -> str:
        """What one of our substitutions becomes. The first use adds the lines that make it."""
        is_new = name not in self.made
        self.made.add(name)
        if name == "{isa}":
            dump = "--iree-hal-dump-executable-intermediates-to=%t.dumps -o /dev/null"
            self.lines += ["rm -rf %t.dumps", self.compile(dump)] * is_new
            return f"%t.dumps/*.{_LISTINGS[self.subject.plan.target.family]}"
        file = "%t.vmfb" if name == "vmfb" else f"%t.{name[4:-1]}.mlir"
        stop = "" if name == "vmfb" else f"--compile-to={name[4:-1]} "
        self.lines += [self.compile(f"{stop}-o {file}")] * is_new
        return file

    def _add_run_line(self, command: str) -> None:
        if found := _READS_A_DUMP.fullmatch(command):
            self._add_filecheck(found[2], f"{found[1]}{found[3]}")
            return
        for name in names_in(command):
            if name == "vmfb" or name.startswith(("{ir:", "{isa")):
                file = self.file_for(name)
                if name == "{isa}":
                    self.lines.append(f"cat {file} > %t.s")
                command = command.replace(f"%{name}", "%t.s" if name == "{isa}" else file)
        self.lines.append(command)

    def _add_filecheck(self, name: str, arguments: str) -> None:
        if name == "{isa}":
            text = f"cat {self.file_for(name)}"
        else:
            text = self.compile(f"--compile-to={name[4:-1]}")
        self.lines.append(f"{text} | FileCheck {arguments}")

    def _add_limits(self) -> None:
        plan = self.subject.plan
        budgets = {limit.metric: limit.budget for limit in plan.recipe.limits}
        if "shared-memory" in self.subject.known_subjects and (size := plan.target.shared_memory):
            budgets.setdefault("shared-memory", size)
        if (most := budgets.pop("dispatches", None)) is not None:
            count = f"awk '/flow[.]dispatch [@{{]/ {{ n++ }} END {{ exit n > {most} }}'"
            self.lines.append(f"{self.compile('--compile-to=flow')} | {count}")
        if (most := budgets.pop("module-size", None)) is not None:
            self.lines.append(f"{self.compile('')} | wc -c | awk '{{ exit $1 > {most} }}'")
        if "instructions" in budgets:
            raise Unportable("only the emulator counts instructions")
        if budgets and plan.target.family != "rocm":
            raise Unportable(f"FileCheck cannot measure {min(budgets)} on {plan.target.family}")
        for metric, budget in budgets.items():
            self.comments.append(f"No kernel's figure for {metric} is above {budget}.")
            self.comments.append(f"KERNEL-NOT: {_METADATA[metric]}: {{{{{above(budget)}}}}}")
            if metric == "shared-memory":
                self.comments.append(
                    f"EXPORT-NOT: workgroup_local_memory = {{{{{above(budget)}}}}}"
                )
                self._add_filecheck("{ir:executable-targets}", "%s --check-prefix=EXPORT")
        if budgets:
            self._add_filecheck("{isa}", "%s --check-prefix=KERNEL")

    def _portable(self, command: str, what: str) -> str:
        if needs_our_set_up(command, self.subject.plan):
            raise Unportable(f"{what} needs Python or a program of its PACKAGES, which IREE lacks")
        check_reads_no_file(self.subject, [command], what)
        return command.replace("%compile", self._compiler)

    @property
    def _compiler(self) -> str:
        plan = self.subject.plan
        if plan.repro.plain:
            return "iree-compile"
        flags = compile_flags(self.work, plan, str)
        check_reads_no_file(self.subject, flags, "a flag")
        return shlex.join(["iree-compile", *flags])

    @property
    def _is_frozen(self) -> bool:
        command = self.subject.plan.recipe.input
        return bool(
            command and (needs_our_set_up(command, self.subject.plan) or not runs_iree(command))
        )

    def _program(self) -> list[bytes]:
        """Without the check lines whose RUN lines are for other targets or releases."""
        plan, attachments = self.subject.plan, Attachments(Path())
        if source.is_bytecode(self.work.program if self._is_frozen else self.work.source):
            raise Unportable("its program is bytecode, which cannot hold RUN lines")
        pieces = list(bare_program(self.work.source, attachments))
        if self._is_frozen and not (made := list(bare_program(self.work.program, attachments))):
            raise Unportable("its INPUT line gives no program")
        if self._is_frozen and not any(map(_is_comment, made)):
            made = [*filter(_is_comment, pieces), *made]
        if attachments.files:
            raise Unportable("its program links an object file, and a lit test is one file")
        calls = [run for run in plan.recipe.runs.values() if "filecheck" in run.lower()]
        read = {prefix for run in calls for prefix in prefixes_in(run) or {"CHECK"}}
        unread = set() if plan.repro.plain else check_prefixes(plan.repro.directives) - read

        def is_unread(piece: bytes) -> bool:
            found = _is_comment(piece) and CHECK_LINE.search(piece.decode(errors="replace"))
            return bool(found and found["prefix"] in unread)

        return [piece for piece in (made if self._is_frozen else pieces) if not is_unread(piece)]

    def run(self, lines: Sequence[str]) -> process.Finished:
        """As IREE's lit does."""
        work = self.work
        (folder := work.folder / "lit").mkdir(exist_ok=True)
        (test := folder / "test.mlir").write_bytes(self.text())
        values = {"s": test, "t": folder / "test.tmp", "%": "%", "{pathsep}": ":"}
        commands = [
            substitute_shell(line.replace("\n", " "), lambda name: [str(values.get(name, folder))])
            for line in lines
        ]
        steps = [f"{{ {command}\n}} || exit" for command in commands]
        script = "\n".join(["set -o pipefail", *shell_functions("not"), *steps])
        (folder / "test.sh").write_text(script)
        settings = environment_for(self.subject.plan, work)
        settings["FILECHECK_OPTS"] = "--enable-var-scope"
        hangs = self.subject.result.outcome is Outcome.HANG
        seconds = work.timeout * (1 if hangs else len(lines))
        return work.run(["bash", folder / "test.sh"], env=settings, timeout=seconds)


def export_lit(subject: Subject, file: Path) -> list[str]:
    """Gives remarks for the user. The test is run first, and has to agree with the repro."""
    plan, result = subject.plan, subject.result
    try:
        if result.skip or result.outcome is Outcome.UNSUPPORTED:
            raise Unportable(f"on IREE {result.iree}, {subject.summary}")
        with workspace_for(plan) as work:
            test = _tried_test(subject, work)
            text = test.text()
    except Unportable as reason:
        raise Fault(f"{plan.repro.id} cannot become a lit test: {reason}") from None
    if file.is_symlink() or (file.is_file() and file.read_bytes() not in (b"", text)):
        raise Fault(f"{file} is in the way: name another file, or remove this one")
    write_atomically(file, text)
    return test.remarks


def _tried_test(subject: Subject, work: Workspace) -> LitTest:
    plan, result = subject.plan, subject.result
    recipe = plan.recipe
    stopped = any(failure.stage in (Stage.INPUT, Stage.COMPILE) for failure in result.failures)
    if not plan.repro.plain and (recipe.input or not stopped):
        stopped = bool(build_module(work))
    known = subject.known_subjects
    at_run_time = any(s.startswith(("result", "argument")) or s == "run" for s in known)
    at_run_time |= not known and recipe.concerns_run_time
    # IREE's lit tests run where there is no GPU, so one is asked for only if the bug needs it.
    wanted = at_run_time or (bool(recipe.reference) and plan.target.family == "cpu")
    test, left_out = LitTest(subject, work), "its program does not compile here"
    if wanted and not stopped and not recipe.expectations:
        try:
            return _agreeing(_with_values(subject, work))
        except _NoValues as reason:
            left_out = str(reason)
    test.add_compile_time_checks(compiles=False)
    checks_show_it = any(not s.startswith(("result", "argument", "run")) for s in known)
    if at_run_time and not checks_show_it and not recipe.expectations:
        raise Unportable(
            f"it could not fail for its bug, which shows only in a run, and the values cannot be "
            f"checked: {left_out}"
        )
    if wanted and not recipe.expectations:
        test.remarks.append(f"It does not check the values: {left_out}.")
    return _agreeing(test)


class _NoValues(Exception):
    pass


def _with_values(subject: Subject, work: Workspace) -> LitTest:
    from iree_regress.exporting.lit_values import value_check  # It needs numpy.

    test = LitTest(subject, work)
    test.add_compile_time_checks(compiles=True)
    test.file_for("vmfb")
    try:
        check_reads_no_file(subject, subject.plan.recipe.run_flags, "a run flag")
        check = value_check(subject, work)
    except Unportable as reason:
        raise _NoValues(reason) from None
    test.lines += check.lines
    test.comments += check.comments
    producing = [line for line in test.lines if line.endswith(("%t.input.mlir", "-o %t.vmfb"))]
    finished = test.run([*producing, *check.lines])
    due = {each.outcome for each in subject.result.failures if each.outcome.needs_device}
    is_wrong = bool(_WRONG_VALUES.search(finished.output))
    seen = set() if finished.ok else {Outcome.WRONG if is_wrong else Outcome.RUN_ERROR}
    of_elements = all(m.difference.is_of_elements for m in subject.known_mismatches.values())
    if seen != due or (of_elements and "metadata is" in finished.output):
        said = "accepts the wrong values" if finished.ok else f"says: {_cause(finished)}"
        raise _NoValues(f"iree-run-module {said}")
    test.passed = [*producing, *check.lines] if finished.ok else producing
    return test


def _agreeing(test: LitTest) -> LitTest:
    result = test.subject.result
    finished = test.run([line for line in test.lines if line not in test.passed] or [":"])
    runs_it = any(line.startswith("iree-run-module") for line in test.lines)
    due = [each for each in result.failures if runs_it or not each.outcome.needs_device]
    if finished.ok and result.failures:
        raise Unportable(f"it would pass, though the repro fails ({result.headline})")
    if not finished.ok and (not due or is_unknown_to_release(finished.output)):
        raise Unportable(f"under IREE's lit it would fail for another reason: {_cause(finished)}")
    verdict = f"It fails on this IREE, as the repro does: {result.headline}"
    test.remarks.insert(0, verdict if due else "It passes on this IREE.")
    if due and due[0].timeout:
        test.remarks.append("lit sets no time limit of its own, but CTest and Bazel do.")
    return test


def check_reads_no_file(subject: Subject, texts: Sequence[str], what: str) -> None:
    attachments = Attachments(subject.plan.repro.path.parent)
    for text in texts:
        attachments.in_flag(text)
    if names := [path.name for path in attachments.files.values()]:
        raise Unportable(f"{what} reads {names[0]}, and a lit test is one file")


def above(budget: int) -> str:
    """A regular expression for the start of a greater number."""
    digits = str(budget)
    options = ["[1-9]" + "[0-9]" * len(digits)]
    options += [
        f"{digits[:n]}[{int(digit) + 1}-9]" + "[0-9]" * (len(digits) - n - 1)
        for n, digit in enumerate(digits)
        if digit != "9"
    ]
    return f"({'|'.join(options)})" if budget else "[1-9]"


def _cause(finished: process.Finished) -> str:
    said = [line for line in messages(finished.output) if not line.startswith("EXEC @")]
    return "it timed out" if finished.timed_out else without_folders([*said, "nothing"][0][:300])


def _broken(command: str) -> str:
    return wrapped(command, "\n").replace("\n", " \\\n// RUN:   ")


def _is_comment(piece: bytes) -> bool:
    return piece.lstrip().startswith(b"//")
