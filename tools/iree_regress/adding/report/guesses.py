"""Every guess about a source, with the user's options laid over them."""

import hashlib
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from iree_regress.adding.report.calls import ReportedCall, StatedValue, find_answers, find_calls
from iree_regress.adding.report.commands import CompileCommand, find_commands
from iree_regress.adding.report.failure import ReportedFailure, find_failure, given_failure
from iree_regress.adding.report.own_directives import OwnDirectives, read_own_directives
from iree_regress.adding.report.programs import FENCED, ProgramKind, find_programs
from iree_regress.adding.report.trust import as_prose, as_public_url, copy_without_comments
from iree_regress.adding.report.versions import ReportedVersion, find_day, find_version, of_commit
from iree_regress.adding.sources.links import archives_named, find_links
from iree_regress.adding.sources.material import Material, ReportText, SourceFile
from iree_regress.system.faults import Fault
from iree_regress.system.files import file_digest
from iree_regress.system.safe_text import without_secrets
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.versions import Version

MOST_PROGRAMS = 8
MOST_COMMANDS = 4

_IMPORTS_TORCH = re.compile(r"import torch|from torch\b")
_CALLS_AN_EXPORTER = re.compile(rb"\bexport(_and_import)?\(|\b(torch_mlir|torchscript)\.compile\(")


@dataclass(frozen=True)
class Overrides:
    name: str = ""
    issue: str = ""
    error: str = ""
    version: str = ""
    targets: tuple[Target, ...] = ()
    flags: tuple[str, ...] = ()
    device_count: int | None = None
    tool: str = ""
    entry: str = ""
    timeout: float | None = None
    candidate: int | None = None
    trust: bool = False


@dataclass(frozen=True)
class FoundProgram:
    origin: str
    path: Path
    kind: ProgramKind = ProgramKind.PROGRAM


@dataclass
class Guesses:
    id: str
    summary: str
    issue: str
    failure: ReportedFailure
    reported: ReportedVersion
    day: date | None
    commands: list[CompileCommand]
    programs: list[FoundProgram] = field(default_factory=list)
    python: list[SourceFile] = field(default_factory=list)
    """Those that are trusted and define `inputs()`, and so may be a model or a reference."""
    scripts: list[SourceFile] = field(default_factory=list)
    """Those that are trusted and call an exporter."""
    needs_trust: bool = False
    """It has Python that would give a program, if it were run."""
    calls: list[ReportedCall] = field(default_factory=list)
    answers: list[tuple[StatedValue, ...]] = field(default_factory=list)
    own: OwnDirectives = field(default_factory=OwnDirectives)
    missing: list[str] = field(default_factory=list)


def read(material: Material, overrides: Overrides) -> Guesses:
    texts = material.texts
    title = without_secrets(material.title or _heading(material))[:1000]
    issue = as_public_url(overrides.issue or material.issue or _cited_in_comments(material))
    failure = find_failure(title, texts)
    if failure.is_unknown and not title and all(map(_is_of_comments, texts)):
        failure = ReportedFailure()  # A program with no report.
    day = material.day or find_day(texts)
    summary = f'Reported as "{as_prose(title)}".' if title else ""
    guesses = Guesses(
        id=_checked_id(overrides.name)
        if overrides.name
        else _id_from(without_secrets(material.name) or title),
        summary=summary or f"Added from {as_prose(material.name) or 'standard input'}.",
        issue=issue,
        failure=given_failure(overrides.error) if overrides.error else failure,
        reported=_given_version(overrides.version)
        if overrides.version
        else find_version(texts, day),
        day=None if overrides.version else day,
        commands=_commands(texts, overrides),
        calls=find_calls(texts),
        answers=find_answers(texts),
        missing=list(material.missing),
    )
    if issue and not re.fullmatch(r"https?://[!-\[\]-~]+", issue):
        raise Fault(f"the issue's address {issue!r} is not a URL")
    _add_programs(guesses, material, overrides.trust)
    _add_python(guesses, material, overrides.trust)
    for file in (file for file in material.programs if file.is_own):
        _add_own_directives(guesses, file, overrides)
    if not (material.issue or material.program_is_given):
        guesses.missing += _files_not_fetched(material)
    guesses.missing += _unread_inputs(guesses)
    if overrides.candidate:
        if overrides.candidate > len(guesses.programs):
            raise Fault(f"--candidate {overrides.candidate}: there are {len(guesses.programs)}")
        guesses.programs = [guesses.programs[overrides.candidate - 1]]
    elif left_out := guesses.programs[MOST_PROGRAMS:]:
        del guesses.programs[MOST_PROGRAMS:]
        guesses.missing.append(f"{len(left_out)} more programs are only tried with --candidate N")
    return guesses


def _is_of_comments(text: ReportText) -> bool:
    return text.origin.startswith("the comments of")


def _cited_in_comments(material: Material) -> str:
    """A file of IR that names one issue is about that issue."""
    comments = " ".join(t.content for t in material.texts if _is_of_comments(t))
    cited = set(re.findall(r"https://github\.com/[\w.-]+/[\w.-]+/(?:issues|pull)/\d+", comments))
    return cited.pop() if len(cited) == 1 else ""


def _heading(material: Material) -> str:
    """A saved page opens with its title."""
    opening = material.texts[0] if material.texts else None
    if not opening or (material.programs and not material.program_is_given):
        return ""
    line = opening.content.lstrip().partition("\n")[0].lstrip("# ")
    return "" if re.search(r"```|[{=]|^!/|What happened|--\w", line) else line


def _id_from(title: str) -> str:
    words = re.findall(r"[a-z0-9]+", re.sub(r"^(\[.*?\][\s:]*)+", "", title).lower())
    return f"reported/{'_'.join(words[:7])[:60] or 'unnamed'}"


def _checked_id(name: str) -> str:
    id = name.removesuffix(".mlir")
    if not re.fullmatch(r"(\w[\w-]{0,99}/)*\w[\w-]{0,99}", id, re.ASCII) or "Inputs" in id.split(
        "/"
    ):
        raise Fault(f"--name {name}: expected AREA/NAME, of letters, digits, '_' and '-'")
    return id


def _given_version(text: str) -> ReportedVersion:
    if (version := Version.of(text.removeprefix("v"))).published:
        return ReportedVersion(version)
    if re.fullmatch(r"[0-9a-f]{7,40}", text):
        return of_commit(text)
    raise Fault(f"--version {text}: not a release, a nightly or a commit")


def _commands(texts: Sequence[ReportText], overrides: Overrides) -> list[CompileCommand]:
    commands = find_commands(texts)
    if overrides.tool:
        commands = [c for c in commands if c.tool == overrides.tool] or [
            CompileCommand(overrides.tool)
        ]
    if overrides.flags:
        commands = [replace(command, flags=overrides.flags) for command in commands]
        commands = [command for command in commands if command.tool == commands[0].tool]
    if overrides.targets:
        commands = [replace(command, backends=(), chip="", target_flags=()) for command in commands]
    if overrides.device_count:
        commands = [replace(command, devices=overrides.device_count) for command in commands]
    files: dict[CompileCommand, list[str]] = {}
    for command in commands:
        files.setdefault(replace(command, files=()), []).extend(command.files)
    return [replace(c, files=tuple(names)) for c, names in files.items()][:MOST_COMMANDS]


def _add_programs(guesses: Guesses, material: Material, trust: bool) -> None:
    found = [FoundProgram(file.origin, file.path) for file in material.programs]
    inline, seen = [], set()
    for text in () if material.program_is_given else material.texts:
        programs, fragments = find_programs(text.content)
        for program in programs:
            path = material.new_file(".mlir")
            path.write_text(program.text, "utf-8", "replace")
            inline.append(FoundProgram(f"{text.origin}, line {program.line}", path, program.kind))
        if fragments:
            places = ", ".join(map(str, fragments[:6]))
            guesses.missing.append(
                f"{text.origin} has ops without their function, at line {places}"
            )
    named = {name for command in guesses.commands for name in command.files}
    # A file that the command names is the input; other files may be its outputs.
    found.sort(key=lambda file: named.isdisjoint(_names_in(file.origin)))
    for candidate in sorted(inline + found, key=lambda candidate: candidate.kind):
        copy = material.new_file(".mlir")
        try:
            copy_without_comments(candidate.path, copy, trust=trust)
        except Fault as fault:
            guesses.missing.append(f"{candidate.origin} is left out: {fault}")
            continue
        if (digest := _digest(copy)) not in seen:
            seen.add(digest)
            guesses.programs.append(replace(candidate, path=copy))


def _digest(program: Path) -> str:
    """A quoted program comes back with other indentation."""
    if program.stat().st_size > 1 << 20:
        return file_digest(program)
    return hashlib.sha256(b"".join(program.read_bytes().split())).hexdigest()


def _add_python(guesses: Guesses, material: Material, trust: bool) -> None:
    files = list(material.python)
    for text in material.texts:
        blocks = [block for block in FENCED.findall(text.content) if _IMPORTS_TORCH.search(block)]
        for block in blocks:
            files.append(SourceFile(f"the Python in {text.origin}", material.new_file(".py")))
            files[-1].path.write_text(block, "utf-8", "replace")
        if not blocks and re.search(r"^import torch", text.content, re.MULTILINE):
            guesses.missing.append(f"{text.origin} has Python, but not in a code fence")
    for file in files:
        code = file.path.read_bytes()
        is_script = bool(_CALLS_AN_EXPORTER.search(code)) and not re.search(
            rb"def (inputs|calls)\b", code
        )
        if not (is_script or re.search(rb"\b(inputs|calls)\b", code)):
            guesses.missing.append(f"{file.origin} neither calls an exporter nor defines inputs()")
        elif not (file.is_own or trust):
            guesses.missing.append(f"{file.origin} is only run with --trust")
            guesses.needs_trust = True
        else:
            (guesses.scripts if is_script else guesses.python).append(file)


def _add_own_directives(guesses: Guesses, file: SourceFile, overrides: Overrides) -> None:
    own = guesses.own = read_own_directives(file.path, trust=overrides.trust)
    options = {"ENTRY": overrides.entry, "TIMEOUT": overrides.timeout, "FLAGS": overrides.flags}
    options |= {"DEVICES": overrides.device_count}
    own.header = own.header.without(*(name for name, given in options.items() if given))
    issues = [as_public_url(line.value) for line in own.header.directives if line.name == "ISSUE"]
    guesses.issue = guesses.issue or "".join(issues[:1])
    own.header = own.header.without("ISSUE")
    for issue in issues:
        own.header = own.header if issue == guesses.issue else own.header.adding("ISSUE", issue)
    if own.bugs and not overrides.error:
        outcomes = tuple(bug.outcome for bug in own.bugs)
        guesses.failure = ReportedFailure(outcomes=outcomes, symptoms=own.bugs)
    if own.header.opening and (own.header.directives or own.bugs or issues):
        guesses.summary = as_prose(" ".join(line.lstrip("/") for line in own.header.opening))
    if own.value_of("RUN"):  # They are run as they are, and not as a guess made from them.
        guesses.commands = _commands((), overrides)


def _files_not_fetched(material: Material) -> Iterator[str]:
    whole = "\n".join(text.content for text in material.texts)
    links = find_links(whole)
    known = {name for file in material.programs for name in _names_in(file.origin)}
    known |= {link.name for link in links}
    for link in links:
        yield f"{link.url}: links are followed only when the source is the issue itself"
    for name in archives_named(whole):
        if name not in known:
            yield f"the attachment {name} is named, but is not part of this text"


def _unread_inputs(guesses: Guesses) -> Iterator[str]:
    if not any(candidate.kind is ProgramKind.PROGRAM for candidate in guesses.programs):
        for name in dict.fromkeys(name for command in guesses.commands for name in command.files):
            yield f"a command reads {name}, which is not here"


def _names_in(origin: str) -> list[str]:
    """Of a file and its archive, also without the .txt that GitHub makes people add."""
    return [name.removesuffix(".txt") for name in re.findall(r"[\w.-]+", origin)]
