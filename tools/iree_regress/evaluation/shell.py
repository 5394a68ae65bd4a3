"""RUN and INPUT lines in bash, and what each one's end means."""

import os
import re
import shlex
import signal
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from iree_regress.evaluation.filecheck import REMEDY
from iree_regress.evaluation.shims import LOG_VARIABLE, is_own_build, write_shims
from iree_regress.evaluation.workspace import Workspace
from iree_regress.failures.crashes import sanitizer_report
from iree_regress.failures.failure import ASSERTION
from iree_regress.failures.output import is_unknown_to_release, messages, raise_if_set_up_failed
from iree_regress.repro.substitutions import substitute_shell
from iree_regress.system import process
from iree_regress.system.faults import Fault
from iree_regress.system.reads import watching_environment
from iree_regress.system.safe_text import without_secrets

_LOG_NAME = "shell.log"
_MARKER = "\x1eiree-regress: next line\n"
# The reader of its pipe went away; LLVM turns that signal into exit 74.
_BROKEN_PIPE = (128 + signal.SIGPIPE, 74)
# What a test wants to see, which the programs quote when they do not see it.
_EXPECTATION = re.compile(r"(?m)^.*(?:was not produced$|// *(?:expected-|[A-Z][\w-]*:)).*")
# A word in the place of a command, or of the command that another one starts.
_PROGRAM = re.compile(
    r"((?:^|[|;&({!`]|-c ['\"])\s*"
    r"(?:(?:env|time|timeout \S+|exec|xargs|if|then|else|do|not|--crash|\w+=\S*)\s+)*)"
    r"([\w-]+)(?![^\s|;&)<>`'\"])"
)
_CHANGES_SHELL = re.compile(
    r"(?:^|[;&{])\s*(?:(?:cd|pushd|popd|export|unset|set|source|\.|ulimit|function)\s|\w+ ?\(\)"
    r"""|\w+=(?:\$\(.*\)|"[^"]*"|'[^']*'|[^\s;&])*+\s*(?:$|[;&]))"""
)
_NOT = 'not() { "$@"; (( $? > 0 && $? < 126 )); }'
_NOT_OR_CRASH = (
    'not() { if [ "$1" = --crash ]; then "${@:2}"; (( $? > 128 )); '
    'else "$@"; (( $? > 0 && $? < 126 )); fi; }'
)


@dataclass(frozen=True)
class ShellLine:
    """One command that was run."""

    command: str
    """To paste into any shell, where it fails as it did here."""
    finished: process.Finished
    culprit: str = ""
    """The toolchain's program that failed in it, whose status `finished` then has."""
    absent: str = ""
    """A program that it needs and the toolchain lacks."""

    @property
    def ok(self) -> bool:
        return self.finished.ok and not self.absent


def run_lines(
    work: Workspace, commands: list[str], *, stop_at_failure: bool, stdout: Path | None = None
) -> list[ShellLine]:
    """In one shell, as lit does, so that a variable or a `cd` carries over."""
    expanded = [substitute_shell(command, work.words) for command in commands]
    log = work.folder / _LOG_NAME
    script = work.folder / "lines.sh"
    script.write_bytes(os.fsencode(_script(expanded, stop_at_failure)))
    for alone in (False, True):
        log.write_text("")
        finished = work.run(
            ["bash", script],
            stdout=stdout,
            env=_environment(work, log, any("%python" in command for command in commands)),
            timeout=work.recipe.timeout * len(commands),
            alone=alone,
        )
        if not finished.timed_out:
            break
    outputs = finished.output.split(_MARKER)[1:]
    logs = log.read_text(errors="replace").split("begin\n")[1:]
    if not logs:
        raise Fault(f"bash could not start the lines of {work.repro.path}: {finished.last_lines()}")
    if len(outputs) != len(logs):  # A flood pushed a marker out of the part that is kept.
        outputs = [finished.output] * len(logs)
    lines = [
        _line(work, _to_paste(work, expanded[:index], expanded[index]), events, output, finished)
        for index, (events, output) in enumerate(zip(logs, outputs, strict=True))
    ]
    rest = commands[len(lines) :]
    if rest and lines[-1].ok:
        raise Fault(
            f"{work.repro.path}: this line ends the shell, so the RUN lines after it never run: "
            f"{commands[len(lines) - 1]}"
        )
    if rest and not stop_at_failure:  # A failure took the shell with it, as under `set -e`.
        lines += run_lines(work, rest, stop_at_failure=False)
    return lines


def is_refusal(work: Workspace, line: ShellLine) -> bool:
    """Whether the toolchain's program did not get as far as a pass."""
    output = line.finished.output
    if line.absent or is_unknown_to_release(_EXPECTATION.sub("", output)):
        return True
    if not line.culprit or line.finished.status != 1:
        return False
    if "iree-opt" in work.programs.paths:
        argv = [str(work.programs.path("iree-opt"))]
    else:
        argv = [str(work.programs.compiler), "--compile-to=input", "--mlir-print-ir-before-all"]
    parsed = work.run([*argv, "--split-input-file", work.source, "-o", "parsed.mlir"])
    first_error = next(iter(messages(output)), "")
    # A test of a verifier never parses. If the verifier now says something else, that is a failure.
    if parsed.ok or ("was not produced" in output and re.search(r"' op ", first_error)):
        return False
    return any(
        message.removeprefix("error: ") in first_error
        for message in messages(_EXPECTATION.sub("", parsed.output.partition("IR Dump Before")[0]))
        if message.startswith("error: ")
    )


def _script(commands: list[str], stop_at_failure: bool) -> str:
    log = f'>> "${LOG_VARIABLE}"'
    lines = [
        "set -o pipefail",
        f'command_not_found_handle() {{ echo "not-found $1" {log}; return 127; }}',
    ]
    for command in commands:
        lines.append(f"echo begin {log}; printf %s {shlex.quote(_MARKER)} >&2")
        noted = shlex.quote(f"{command}\n_status=$? _each=${{PIPESTATUS[*]}}")
        lines.append(f'_status=2 _each=; eval {noted}; echo "end $_status $_each" {log}')
        if stop_at_failure:
            lines.append("[ $_status -eq 0 ] || exit 0")
    return "\n".join([*lines, "exit 0\n"])


def _environment(work: Workspace, log: Path, runs_python: bool) -> dict[str, str]:
    session = work.session
    shims = session.once(
        ("shims", work.toolchain),
        lambda: write_shims(
            session.scratch, work.programs, session.filecheck, copy=is_own_build(work.toolchain)
        ),
    )
    env = {
        "PATH": os.pathsep.join([str(shims), *os.get_exec_path()]),
        LOG_VARIABLE: str(log),
        "PYTHONDONTWRITEBYTECODE": "1",
        "FILECHECK_OPTS": shlex.join(work.repro.filecheck_options),
    }
    if work.packages:
        env["PYTHONPATH"] = str(work.packages)
        env["PATH"] += f"{os.pathsep}{work.packages / 'bin'}"
    if runs_python:
        own = filter(None, [work.folder, work.packages])
        path = env.get("PYTHONPATH", os.environ.get("PYTHONPATH", ""))
        env |= watching_environment(work.python_reads, own, work.repro.path.parent, path)
    return env


def _line(
    work: Workspace, command: str, log: str, output: str, script: process.Finished
) -> ShellLine:
    events: dict[str, list[str]] = {}
    for event in log.splitlines():
        kind, _, detail = event.partition(" ")
        events.setdefault(kind, []).append(detail)
    place = work.repro.path
    ended = "end" in events
    status, *of_each = map(int, events["end"][0].split()) if ended else [script.status]
    timed_out = script.timed_out and not ended
    if lacks := events.get("filecheck-lacks"):
        raise Fault(f"{place}: the Python FileCheck does not support {lacks[0]}: {REMEDY}")
    if names := events.get("not-found"):
        raise Fault(f"{place}: there is no program named {names[0]}, in: {command}")
    killed = [event.partition(" ")[::2] for event in events.get("killed", [])]
    for code, name in [*killed, *((str(code), "a command") for code in of_each)]:
        if int(code) - 128 in process.OUTSIDE_SIGNALS and not script.timed_out:
            raise process.killed_from_outside(f"{name} of {place}", int(code) - 128)
    said = [(name, _take_copy(work, pid)) for pid, name in map(str.split, events.get("copy", []))]
    # Under `not`, a fault of the machine would pass for the failure that is wanted.
    if not timed_out and (status or re.search(r"\bnot\s", command)):
        for text in (output, *(text for _, text in said)):
            raise_if_set_up_failed(text, f"a command of {place}", work.input_size)
    for name, text in said:
        if not timed_out and sanitizer_report(text):
            return ShellLine(command, process.Finished(-signal.SIGABRT, text, False, 0.0), name)
    culprit = ""
    if status and not timed_out:
        failed = [(name, int(code)) for name, code in map(str.split, events.get("failed", []))]
        failed = [(name, code) for name, code in failed if code not in _BROKEN_PIPE]
        culprit, status = max(failed, key=lambda pair: pair[1] > 128, default=("", status))
        if culprit and status - 128 in process.CRASH_SIGNALS:
            status = 128 - status
            # With `2>&1 | FileCheck`, the line's own output has lost the assertion and the stack.
            copies = (text for name, text in said if name == culprit and ASSERTION.search(text))
            output = next(copies, output)
    return ShellLine(
        command,
        process.Finished(status, output, timed_out, 0.0),
        culprit,
        events.get("absent", [""])[0],
    )


def _take_copy(work: Workspace, pid: str) -> str:
    """The two ends of what a shim's program said."""
    path = work.folder / f"{_LOG_NAME}.{pid}"
    with suppress(FileNotFoundError), path.open("rb") as file:
        start = file.read(process.OUTPUT_KEPT)
        file.seek(max(file.tell(), path.stat().st_size - process.OUTPUT_KEPT))
        path.unlink()
        return without_secrets((start + file.read()).decode(errors="replace"))
    return ""


def _to_paste(work: Workspace, earlier: list[str], command: str) -> str:
    """With the real programs, and whatever the line had from our shell and the lines before it."""
    real = {name: shlex.quote(str(path)) for name, path in work.programs.paths.items()}
    real["FileCheck"] = shlex.join((*work.session.filecheck.command, *work.repro.filecheck_options))
    steps = [*filter(_CHANGES_SHELL.search, earlier), command]
    text = "; ".join(
        f"eval {shlex.quote(step)}" if index < len(steps) and re.search(r"#|[;&]$", step) else step
        for index, line in enumerate(steps, 1)
        for step in [_PROGRAM.sub(lambda word: word[1] + real.get(word[2], word[2]), line)]
    )
    set_up = [f"cd {shlex.quote(str(work.folder))}"] if earlier else []
    if work.packages:
        packages = shlex.quote(str(work.packages))
        set_up.append(f'export PYTHONPATH={packages} PATH="$PATH":{packages}/bin')
    if re.search(r"(?<![\w-])not\s", text):
        set_up.append(_NOT_OR_CRASH if "--crash" in text else _NOT)
    if not set_up and "|" not in text:
        return text
    return f"bash -o pipefail -c {shlex.quote('; '.join([*set_up, text]))}"
