"""repro.sh, and the files beside it."""

import itertools
import re
import shlex
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from importlib import resources
from pathlib import Path

from iree_regress.evaluation.plan import Plan
from iree_regress.evaluation.workspace import Workspace
from iree_regress.failures.failure import Difference, Failure, Outcome, Stage
from iree_regress.repro.patterns import Symptom
from iree_regress.repro.respellings import Respelling
from iree_regress.repro.substitutions import names_in, substitute_plain, substitute_shell
from iree_regress.reproducer.program import (
    Attachments,
    Unportable,
    bare_program,
    compile_flags,
    needs_our_set_up,
    plans_by_version,
    runs_iree,
    without_folders,
)
from iree_regress.reproducer.symptoms import extended_regex, output_pattern
from iree_regress.system.process import command_line
from iree_regress.system.safe_text import one_line, without_secrets
from iree_regress.toolchain import releases
from iree_regress.toolchain.targets import FAMILIES

SCRIPT, PROGRAM, SOURCE, OUT = "repro.sh", "program.mlir", "source.mlir", "repro.out"
BUG_SHOWS, UNTESTABLE = 1, 125

_MODULE = f"{OUT}/module.vmfb"
_FLAGS, _FLAGS_WORD = '"${flags[@]}"', "@FLAGS@"
_WIDTH = 96
_HEAD = """\
#!/usr/bin/env bash
# {headline}
#
# It uses the IREE that is on the path. The exit status is 1 if the bug shows, 0 if it does not,
# and 125 if something else keeps it from decisive, so `git bisect run` can use it.
set -o pipefail
cd "$(dirname "$0")" || exit 125
out={out} log={out}/step.log seconds={seconds:g}
"""


@dataclass
class Reproducer:
    """For failures of one kind, from the folder in which they were seen."""

    plan: Plan
    work: Workspace
    failures: Sequence[Failure]
    folder: Path
    commands: list[str] = field(default_factory=list)
    """What the script comes down to on this toolchain."""

    def write(self) -> None:
        self.folder.mkdir(exist_ok=True)
        steps = "\n".join(self._steps())
        self._write_program(self.work.program if self._is_frozen else self.work.source, PROGRAM)
        for name, plan in self._other_spellings.values():
            self._write_program(replace(self.work, recipe=plan.recipe).source, name)
        if self._other_spellings:
            del self.work.source  # The others were written in its place.
        if self._is_frozen and SOURCE in steps:
            self._write_program(self.work.source, SOURCE)
        self._attachments.copy_to(self.folder)
        script = self._script(steps)
        for name in ("compare.awk", "kernels.awk"):
            if f"-f {name}" in script:
                (self.folder / name).write_text(_asset(name))
        (self.folder / SCRIPT).write_text(without_secrets(script))
        (self.folder / SCRIPT).chmod(0o755)

    def _script(self, steps: str) -> str:
        programs = sorted(
            {name for name in self.work.programs.paths if _calls(steps, name)} | {"iree-compile"}
        )
        needed = [*programs, *["FileCheck"] * _calls(steps, "FileCheck"), "timeout"]
        body = "\n".join(
            [
                f"need {' '.join(needed)}",
                *(f'{name}() {{ watch {name} "$@"; }}' for name in programs),
                'rm -rf "$out" && mkdir "$out" || untestable "cannot write to $PWD"',
                "",
                steps,
                "fine\n",
            ]
        )
        headline = one_line(without_folders(self._first.headline))[:300]
        head = _HEAD.format(headline=headline, out=OUT, seconds=self.work.timeout)
        return "\n\n".join([head.rstrip(), *shell_functions(body), body])

    def _steps(self) -> list[str]:
        stage = self._first.stage
        if self.plan.repro.plain:
            return self._by_version(self._spelling) + self._by_version(self._run_lines)
        steps = self._by_version(self._spelling) + self._by_version(self._flags)
        if self.plan.target.family == "rocm":
            link = releases.ROCM_LINK_FLAG
            steps.append(f"if knows {link}; then flags+=({link}=true); fi")
        if not self._is_frozen:
            steps += self._by_version(self._input)
        if stage is Stage.INPUT:
            return steps
        if stage is Stage.RUN_LINE:
            return steps + self._by_version(self._run_lines)
        if stage is Stage.LIMIT:
            return steps + self._limits()
        steps.append(self._compile(["-o", _MODULE], self.plan, Stage.COMPILE))
        if stage is Stage.EXPECT:
            if not self._refusals:
                raise Unportable("only an EXPECT line for a compiler's error can go into a script")
            return [*steps, "echo 'The compiler should have refused this program.'", "bug"]
        return steps if stage is Stage.COMPILE else steps + self._execution()

    def _by_version(self, lines_of: Callable[[Plan], list[str]]) -> list[str]:
        """With a branch for each run of releases on which the repro's directives differ."""
        runs = [
            (next(plans).toolchain.version, lines)
            for lines, plans in itertools.groupby(self._plans, lines_of)
        ]
        if len(runs) == 1:
            return runs[0][1]
        text = []
        for index, (_, lines) in enumerate(runs):
            if index + 1 < len(runs):
                following = re.match(r"[\d.]+", runs[index + 1][0].name)
                keyword = "elif" if index else "if"
                text.append(f"{keyword} older_than {following[0] if following else 999}; then")
            else:
                text.append("else")
            text += [f"  {part}" for line in lines or [":"] for part in line.split("\n")]
        return [*text, "fi"]

    def _spelling(self, plan: Plan) -> list[str]:
        if not self._other_spellings:
            return []
        name, _ = self._other_spellings.get(plan.recipe.respellings, (PROGRAM, plan))
        self.commands += [f"cp {name} {self._source}"] if plan is self.plan else []
        return [f"cp {name} {self._source} || exit 125"]

    def _flag_list(self, plan: Plan) -> list[str]:
        return compile_flags(self.work, plan, self._flag)

    def _flags(self, plan: Plan) -> list[str]:
        spellings = releases.CHIP_FLAGS.get(plan.target.family, ())
        words = []
        for flag in self._flag_list(plan):
            name, _, value = flag.partition("=")
            if name in spellings and len(spellings) > 1:
                words.append(f'"$(spelling {" ".join(spellings)})"={shlex.quote(value)}')
            elif flag != f"{releases.ROCM_LINK_FLAG}=true":
                words.append(shlex.quote(flag))
        return ["\n  ".join(["flags=(", *words]) + "\n)"]

    def _input(self, plan: Plan) -> list[str]:
        if not any(each.recipe.input for each in self._plans):
            return []
        command = plan.recipe.input or "cat %s"
        if needs_our_set_up(command, plan):
            if plan is self.plan:
                raise Unportable("its INPUT line fails, and needs Python or its PACKAGES")
            return ["untestable 'for this release the program has to be made with Python'"]
        line = f"{_grouped(self._shell(command))} > {OUT}/input.mlir"
        return [self._step(line, plan, self._pattern(Stage.INPUT), may_refuse=True)]

    def _compile(self, flags: Sequence[str], plan: Plan, stage: Stage | None = None) -> str:
        has_input = not self._is_frozen and any(each.recipe.input for each in self._plans)
        program = f"{OUT}/input.mlir" if has_input else PROGRAM if self._is_frozen else self._source
        line = f"iree-compile {_FLAGS} {command_line([program, *flags])}"
        return self._step(line, plan, self._pattern(stage), may_refuse=True)

    def _dump(self, name: str, plan: Plan) -> list[str]:
        """The steps that make the file which this substitution stands for."""
        if name.startswith("{ir:"):
            return [self._compile([f"--compile-to={name[4:-1]}", "-o", *self._words(name)], plan)]
        if name == "{isa}":
            dump = f"--iree-hal-dump-executable-intermediates-to={OUT}/dumps"
            listings = r"-name '*.rocmasm' -o -name '*.s' -o -name '*.ptx' -o -name '*.spirv.mlir'"
            gather = f"find {OUT}/dumps {listings} | sort | xargs cat > {OUT}/isa.s"
            return [self._compile([dump, "-o", _MODULE], plan), self._step(gather, plan)]
        return [self._compile(["-o", _MODULE], plan)] if name == "vmfb" else []

    def _run_lines(self, plan: Plan) -> list[str]:
        """Those that fail, their likes on other releases, and the lines that they build on."""
        failing = {failure.number: failure for failure in self.failures}
        runs = plan.recipe.runs
        decisive = [n for n in runs if n in failing or n not in self.plan.recipe.runs]
        steps, made = [], set()
        for number, command in runs.items():
            only_checks = re.fullmatch(r"FileCheck [^|;&>]*", command)
            if number not in decisive and (only_checks or number > max(decisive, default=0)):
                continue
            if needs_our_set_up(command, plan):
                if plan is self.plan:
                    raise Unportable(f"RUN {number} needs Python or a program of its PACKAGES")
                return ["untestable 'for this release the check needs Python'"]
            for name in [name for name in dict.fromkeys(names_in(command)) if name not in made]:
                made.add(name)
                steps += self._dump(name, plan)
            pattern = ""
            if number in decisive:
                pattern = output_pattern(failing.get(number, self._first), self._bugs)
            line = self._shell(command)
            if "exit status" in pattern:
                line = f'{_grouped(line)} || {{ echo "exit status $?" >&2; false; }}'
            steps.append(self._step(line, plan, pattern, grouped=True))
        return steps

    def _limits(self) -> list[str]:
        plan, steps = self.plan, []
        budgets = [(limit.metric, limit.budget) for limit in plan.recipe.limits]
        budgets += [("shared-memory", size) for size in [plan.target.shared_memory] if size]
        for metric in (failure.name for failure in self.failures):
            budget = min(size for name, size in budgets if name == metric)
            if metric == "dispatches":
                count = f"$(grep -c -E 'flow\\.dispatch [@{{]' {OUT}/flow.mlir)"
                steps += self._dump("{ir:flow}", plan)
                steps += [f"count={count}", f'echo "$count dispatches; the limit is {budget}"']
                steps.append(f"((count <= {budget})) || bug")
            elif metric == "module-size":
                steps += self._dump("vmfb", plan)
                steps += [
                    f"size=$(wc -c < {_MODULE})",
                    f'echo "$size bytes; the limit is {budget}"',
                ]
                steps.append(f"((size <= {budget})) || bug")
            elif metric == "instructions":
                raise Unportable("only the emulator counts instructions")
            elif plan.target.family == "rocm":
                if not any(step.startswith("limit ") for step in steps):
                    steps += self._dump("{ir:executable-targets}", plan)
                    steps.append(self._dump("{isa}", plan)[0])
                steps.append(f"limit {metric} {budget}")
            else:
                raise Unportable(f"a script cannot measure {metric} on {plan.target.family}")
        return steps

    def _execution(self) -> list[str]:
        # numpy is imported late: most failures are the compiler's.
        from iree_regress.evaluation.comparing import entries_of
        from iree_regress.reference.oracle import expected_values
        from iree_regress.reproducer.call import LOADER, CheckedCall, write_values

        plan, recipe, mismatch = self.plan, self.plan.recipe, self._first.mismatch
        caller, function, flags, checks = LOADER, "", list[str](), list[str]()
        if recipe.reference:
            values = expected_values(plan.repro, recipe.reference)
            subjects = [each.subject for each in self.failures]
            entries = entries_of(self.work, values)
            checked = CheckedCall.of(entries, values, self._first.call or 0, subjects)
            caller, function = checked.caller, checked.call.entry.name
            flags, checks = write_values(checked, self.folder, OUT)
            if not checks:
                flags = [flag for flag in flags if not flag.startswith("--output")]
        if mismatch and mismatch.difference is Difference.COUNT:
            checks = [
                f"count=$(grep -a -c '^result\\[' {OUT}/printed.txt)",
                f'echo "$count results, expected {mismatch.expected}"',
                f"((count == {mismatch.expected})) || bug",
            ]
        steps, modules = [], [f"--module={_MODULE}"]
        if caller:
            (self.folder / "caller.mlir").write_text(caller)
            line = f"iree-compile --compile-mode=vm caller.mlir -o {OUT}/caller.vmfb"
            steps.append(self._step(line, plan))
            modules.append(f"--module={OUT}/caller.vmfb")
        words = [f"--device={device_of(plan)}"] * recipe.devices
        words += [*map(self._flag, recipe.run_flags), *modules]
        words += [f"--function={'call' if caller else function}", *flags]
        line = f"{command_line(['iree-run-module', *words])} > {OUT}/printed.txt"
        return [*steps, self._step(line, plan, self._pattern(Stage.EXECUTION)), *checks]

    def _step(
        self,
        line: str,
        plan: Plan,
        pattern: str = "",
        *,
        may_refuse: bool = False,
        grouped: bool = False,
    ) -> str:
        """`pattern` is what the step prints if it fails for the bug."""
        if plan is self.plan:
            flags = "" if plan.repro.plain else command_line(self._flag_list(plan))
            self.commands.append(line.replace(_FLAGS, flags))
        failed = f"failed {shlex.quote(pattern)}" if pattern else "failed"
        if may_refuse and self._refusals:
            failed = f"{{ said {shlex.quote('|'.join(self._refusals))} && fine; {failed}; }}"
        line = _grouped(line) if grouped else wrapped(line)
        return f'{line} 2> "$log" ||\n  {failed}' if pattern else f'{line} 2> "$log" || {failed}'

    def _pattern(self, stage: Stage | None) -> str:
        return output_pattern(self._first, self._bugs) if stage is self._first.stage else ""

    def _flag(self, flag: str) -> str:
        return substitute_plain(self._attachments.in_flag(flag), self._words).replace("=./", "=")

    def _shell(self, command: str) -> str:
        text = substitute_shell(self._attachments.in_command(command), self._words)
        return text.replace(_FLAGS_WORD, _FLAGS)

    def _words(self, name: str) -> list[str]:
        if name == "compile":
            return ["iree-compile", _FLAGS_WORD]
        if name.startswith("{ir:"):
            return [f"{OUT}/{name[4:-1]}.mlir"]
        files = {
            "s": self._source,
            "t": f"{OUT}/scratch.tmp",
            "vmfb": _MODULE,
            "{isa}": f"{OUT}/isa.s",
        }
        return [(files | {"%": "%", "S": ".", "p": ".", "T": OUT, "{pathsep}": ":"})[name]]

    def _write_program(self, path: Path, name: str) -> None:
        with (self.folder / name).open("wb") as file:
            file.writelines(bare_program(path, self._attachments))

    @property
    def _source(self) -> str:
        """What %s stands for."""
        if self._is_frozen:
            return SOURCE
        return f"{OUT}/{PROGRAM}" if self._other_spellings else PROGRAM

    @cached_property
    def _other_spellings(self) -> dict[tuple[Respelling, ...], tuple[str, Plan]]:
        """For each release with another syntax than this toolchain's: a file, and its plan."""
        plans = {plan.recipe.respellings: plan for plan in reversed(self._plans)}
        del plans[self.plan.recipe.respellings]
        return {
            spelling: (f"program-from-{plan.toolchain.version}.mlir", plan)
            for spelling, plan in plans.items()
            if not self._is_frozen
        }

    @property
    def _first(self) -> Failure:
        return self.failures[0]

    @property
    def _bugs(self) -> list[Symptom]:
        return list(self.plan.recipe.bugs.values())

    @cached_property
    def _plans(self) -> list[Plan]:
        return plans_by_version(self.plan)

    @cached_property
    def _attachments(self) -> Attachments:
        return Attachments(self.plan.repro.path.parent)

    @cached_property
    def _refusals(self) -> list[str]:
        """The errors that are the right answer, on this release or on one with the fix."""
        expected = (symptom for plan in self._plans for symptom in plan.recipe.expectations)
        errors = (each for each in expected if each.outcome is Outcome.ERROR)
        return list(dict.fromkeys(extended_regex(each.pattern) for each in errors))

    @cached_property
    def _is_frozen(self) -> bool:
        """Whether the output of INPUT takes the place of its command."""
        command = self.plan.recipe.input
        if not command or self._first.stage is Stage.INPUT:
            return False
        is_the_same = all(each.recipe.input == command for each in self._plans)
        return needs_our_set_up(command, self.plan) or (is_the_same and not runs_iree(command))


def device_of(plan: Plan) -> str:
    """With no number, which would be that of a GPU of this machine."""
    named = plan.session.devices.named_for(plan.target)
    if plan.target.family == "cpu":
        return [*named, "local-task"][0]
    return FAMILIES[plan.target.family].device


def wrapped(command: str, continuation: str = " \\\n    ") -> str:
    """A long command on several lines, broken before a flag or after a pipe."""
    pieces = re.findall(r"""(?:'[^']*'|"(?:[^"\\]|\\.)*"|\\.|(?<!\|) (?!--)|[^ ])+""", command)
    lines = pieces[:1]
    for piece in pieces[1:]:
        if len(lines[-1]) + len(piece) < _WIDTH - 8:
            lines[-1] += f" {piece}"
        else:
            lines.append(piece)
    return continuation.join(lines)


def _grouped(command: str) -> str:
    if not re.search(r"[|;&#]", command):
        return command
    return f"{{ {command}\n}}" if re.search(r"#|[;&]$", command) else f"{{ {command}; }}"


def _calls(text: str, name: str) -> bool:
    return bool(re.search(rf"(?<![\w./-]){re.escape(name)}(?![\w./-])", text))


def shell_functions(body: str) -> list[str]:
    """Those of functions.sh that it calls, directly or through others."""
    blocks = _asset("functions.sh").strip().split("\n\n")
    functions = {re.findall(r"(?m)^(\w+)\(\)", block)[0]: block for block in blocks}
    used: set[str] = set()
    while True:
        code = re.sub(r"""(?m)^#.*|echo "[^"$]*"|untestable "[^"]*""", "untestable ", body)
        if not (more := {name for name in functions.keys() - used if _calls(code, name)}):
            return [block for name, block in functions.items() if name in used]
        used |= more
        body = "\n".join(functions[name] for name in more)


def _asset(name: str) -> str:
    return (resources.files(__package__) / "assets" / name).read_text()
