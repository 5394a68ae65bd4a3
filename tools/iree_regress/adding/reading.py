"""Every guess about a source, with the user's options laid over them."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from datetime import date
from pathlib import Path

from iree_regress.adding.complaint import Complaint, find_complaint, given_complaint
from iree_regress.adding.find_commands import Command, find_commands
from iree_regress.adding.find_programs import Kind, find_programs
from iree_regress.adding.find_version import Reported, find_day, find_version, of_commit
from iree_regress.adding.inert import as_prose, copy_without_comments
from iree_regress.adding.links import archives_named, find_links
from iree_regress.adding.material import File, Material
from iree_regress.system.faults import Fault
from iree_regress.system.files import file_digest
from iree_regress.toolchain.targets import Target
from iree_regress.toolchain.versions import Version

MOST_PROGRAMS = 8
MOST_COMMANDS = 4

_FENCED = re.compile(r"^[ \t]*```[^\n]*\n(.*?)^[ \t]*```", re.MULTILINE | re.DOTALL)


@dataclass(frozen=True)
class Overrides:
    name: str = ""
    issue: str = ""
    error: str = ""
    version: str = ""
    targets: tuple[Target, ...] = ()
    flags: tuple[str, ...] = ()
    devices: int | None = None
    tool: str = ""
    entry: str = ""
    timeout: float | None = None
    candidate: int | None = None
    trust: bool = False


@dataclass(frozen=True)
class Candidate:
    origin: str
    path: Path
    kind: Kind = Kind.PROGRAM


@dataclass
class Reading:
    id: str
    summary: str
    issue: str
    complaint: Complaint
    reported: Reported
    day: date | None
    commands: list[Command]
    candidates: list[Candidate] = field(default_factory=list)
    python: list[File] = field(default_factory=list)
    """Those that are trusted and define `inputs()`, and so may be a model or a reference."""
    missing: list[str] = field(default_factory=list)


def read(material: Material, overrides: Overrides) -> Reading:
    texts = material.texts
    title = material.title or _heading(material)
    issue = overrides.issue or material.issue or _cited_in_comments(material)
    complaint = find_complaint(title, texts)
    summary = f'Reported as "{as_prose(title)}".' if title else ""
    reading = Reading(
        id=_checked_id(overrides.name) if overrides.name else _id_from(material.name or title),
        summary=summary or f"Added from {as_prose(material.name) or 'standard input'}.",
        issue=issue,
        complaint=given_complaint(overrides.error) if overrides.error else complaint,
        reported=_given_version(overrides.version) if overrides.version else find_version(texts),
        day=None if overrides.version else material.day or find_day(texts),
        commands=_commands(material, overrides),
        missing=list(material.missing),
    )
    if issue and not re.fullmatch(r"https?://[!-\[\]-~]+", issue):
        raise Fault(f"the issue's address {issue!r} is not a URL")
    _add_candidates(reading, material, overrides.trust)
    _add_python(reading, material, overrides.trust)
    if not (material.issue or material.program_is_given):
        reading.missing += _not_at_hand(material)
    reading.missing += _unread_inputs(reading)
    if overrides.candidate:
        if overrides.candidate > len(reading.candidates):
            raise Fault(f"--candidate {overrides.candidate}: there are {len(reading.candidates)}")
        reading.candidates = [reading.candidates[overrides.candidate - 1]]
    elif left_out := reading.candidates[MOST_PROGRAMS:]:
        del reading.candidates[MOST_PROGRAMS:]
        reading.missing.append(f"{len(left_out)} more programs are only tried with --candidate N")
    return reading


def _cited_in_comments(material: Material) -> str:
    """A file of IR that names one issue is about that issue."""
    comments = " ".join(t.content for t in material.texts if t.origin.startswith("the comments of"))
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


def _given_version(text: str) -> Reported:
    if (version := Version.of(text.removeprefix("v"))).published:
        return Reported(version)
    if re.fullmatch(r"[0-9a-f]{7,40}", text):
        return of_commit(text)
    raise Fault(f"--version {text}: not a release, a nightly or a commit")


def _commands(material: Material, overrides: Overrides) -> list[Command]:
    commands = find_commands(material.texts)
    if overrides.tool:
        commands = [c for c in commands if c.tool == overrides.tool] or [Command(overrides.tool)]
    if overrides.flags:
        commands = [replace(command, flags=overrides.flags) for command in commands]
        commands = [command for command in commands if command.tool == commands[0].tool]
    if overrides.targets:
        commands = [replace(command, backends=(), chip="") for command in commands]
    if overrides.devices:
        commands = [replace(command, devices=overrides.devices) for command in commands]
    files: dict[Command, tuple[str, ...]] = {}
    for command in commands:
        bare = replace(command, files=())
        files[bare] = files.get(bare, ()) + command.files
    return [replace(command, files=names) for command, names in files.items()][:MOST_COMMANDS]


def _add_candidates(reading: Reading, material: Material, trust: bool) -> None:
    found = [Candidate(file.origin, file.path) for file in material.programs]
    inline, seen = [], set()
    for text in () if material.program_is_given else material.texts:
        programs, fragments = find_programs(text.content)
        for program in programs:
            path = material.new_file(".mlir")
            path.write_text(program.text, "utf-8", "replace")
            inline.append(Candidate(f"{text.origin}, line {program.line}", path, program.kind))
        if fragments:
            places = ", ".join(map(str, fragments[:6]))
            reading.missing.append(
                f"{text.origin} has ops without their function, at line {places}"
            )
    named = {name for command in reading.commands for name in command.files}
    # A file that the command names is the input; other files may be its outputs.
    found.sort(key=lambda file: not any(name in file.origin for name in named))
    for candidate in sorted(inline + found, key=lambda candidate: candidate.kind):
        copy = material.new_file(".mlir")
        try:
            copy_without_comments(candidate.path, copy, trust=trust)
        except Fault as fault:
            reading.missing.append(f"{candidate.origin} is left out: {fault}")
            continue
        if (digest := _digest(copy)) not in seen:
            seen.add(digest)
            reading.candidates.append(replace(candidate, path=copy))


def _digest(program: Path) -> str:
    """A quoted program comes back with other indentation."""
    if program.stat().st_size > 1 << 20:
        return file_digest(program)
    return hashlib.sha256(b"".join(program.read_bytes().split())).hexdigest()


def _add_python(reading: Reading, material: Material, trust: bool) -> None:
    files = list(material.python)
    for text in material.texts:
        blocks = [block for block in _FENCED.findall(text.content) if "import torch" in block]
        for block in blocks:
            files.append(File(f"the Python in {text.origin}", material.new_file(".py")))
            files[-1].path.write_text(block, "utf-8", "replace")
        if not blocks and re.search(r"^import torch", text.content, re.MULTILINE):
            reading.missing.append(f"{text.origin} has Python, but not in a code fence")
    for file in files:
        if not re.search(rb"\binputs\b", file.path.read_bytes()):
            reading.missing.append(f"{file.origin} defines no inputs(), so it cannot be exported")
        elif not (file.is_own or trust):
            reading.missing.append(f"{file.origin} is only run with --trust")
        else:
            reading.python.append(file)


def _not_at_hand(material: Material) -> Iterator[str]:
    whole = "\n".join(text.content for text in material.texts)
    origins = " ".join(file.origin for file in material.programs)
    links = find_links(whole)
    for link in links:
        yield f"{link.url}: links are followed only when the source is the issue itself"
    for name in archives_named(whole):
        if name not in origins and all(name != link.name for link in links):
            yield f"the attachment {name} is named, but is not part of this text"


def _unread_inputs(reading: Reading) -> Iterator[str]:
    if not any(candidate.kind is Kind.PROGRAM for candidate in reading.candidates):
        for name in dict.fromkeys(name for command in reading.commands for name in command.files):
            yield f"a command reads {name}, which is not here"
