"""A repro's program and the files that it reads, for a reader on another machine."""

import os
import re
import shutil
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from iree_regress.evaluation.plan import Plan, make_plan, ruled_out
from iree_regress.evaluation.workspace import Workspace
from iree_regress.mlir import source
from iree_regress.repro.directives import DIRECTIVE
from iree_regress.system.faults import Fault
from iree_regress.system.safe_text import without_secrets
from iree_regress.toolchain.releases import RELEASES
from iree_regress.toolchain.toolchain import Toolchain

INPUTS = "Inputs"

_BESIDE = re.compile(r"""%[Sp](["']?)/([^\s"';|&<>()]+)""")
_ABSOLUTE = re.compile(r"""(?<![^\s=@,:'"])/[^\s,:;'"()|&<>]+""")
_FOLDERS = re.compile(r"""(?<![^\s=@,(\['"`:])/(?!/)(?:[^\s/'"`]+/)+""")
_LOCATION_FOLDERS = re.compile(rb'"/[^"\n]{0,4096}/(?=[^"/\n]{1,255}":\d)')
_OBJECT = re.compile(rb'(\bpath *= *")(/[^"]+)"')


class Unportable(Fault):
    """Why IREE's programs alone cannot show a failure."""


@dataclass
class Attachments:
    """The files that commands name, each under the name that its copy gets."""

    beside: Path
    files: dict[str, Path] = field(default_factory=dict)

    def attach(self, path: Path) -> str:
        path = Path(os.path.normpath(path))
        plain = re.sub(r"[^\w.+-]", "_", path.name)
        name, count = f"{INPUTS}/{plain}", 1
        while self.files.setdefault(name, path) != path:
            count += 1
            name = f"{INPUTS}/{count}-{plain}"
        return name

    def in_command(self, command: str) -> str:
        def beside(found: re.Match[str]) -> str:
            if not (path := self.beside / found[2]).exists():
                return found[0]
            return f"%S{found[1]}/{self.attach(path)}"

        def absolute(found: re.Match[str]) -> str:
            path = Path(found[0])
            is_data = path.is_file() and not os.access(path, os.X_OK)
            return f"%S/{self.attach(path)}" if is_data else found[0]

        return _ABSOLUTE.sub(absolute, _BESIDE.sub(beside, command))

    def in_flag(self, flag: str) -> str:
        """One word, in which a path may hold spaces."""
        if whole := re.fullmatch(r"(.*?[=@])(?:%[Sp]/(.+)|(/.+))", flag):
            with suppress(OSError):
                if (path := self.beside / (whole[2] or whole[3])).is_file():
                    return f"{whole[1]}%S/{self.attach(path)}"
        return self.in_command(flag)

    def copy_to(self, folder: Path) -> None:
        for name, path in self.files.items():
            (folder / INPUTS).mkdir(exist_ok=True)
            if path.is_dir():
                shutil.copytree(path, folder / name, ignore=shutil.ignore_patterns(".*"))
            else:
                shutil.copyfile(path, folder / name)


def bare_program(path: Path, attachments: Attachments) -> Iterator[bytes]:
    """Without our directives and this machine's folders. The CHECK lines stay."""
    if source.is_bytecode(path):
        yield from source.pieces(path)
        return
    at_start, previous, gap = True, b"", False
    for piece in map(source.tidy, source.pieces(path)):
        is_comment, at_start = at_start and piece.lstrip().startswith(b"//"), piece.endswith(b"\n")
        if is_comment and DIRECTIVE.match(piece.decode(errors="replace")):
            continue
        if is_comment and piece.strip() == b"//":  # It may have only set directives apart.
            gap = bool(previous)
            continue
        if is_comment:
            piece = without_secrets(piece.decode(errors="replace")).encode()
        if gap and is_comment:
            yield b"//\n"
        previous, gap = _LOCATION_FOLDERS.sub(b'"', piece), False
        yield _OBJECT.sub(lambda found: _linked(found, attachments), previous)


def _linked(found: re.Match[bytes], attachments: Attachments) -> bytes:
    path = Path(os.fsdecode(found[2]))
    return b'%s%s"' % (found[1], attachments.attach(path).encode()) if path.is_file() else found[0]


def without_folders(text: str) -> str:
    """For what a program printed: each absolute path becomes the name of its file."""
    return _FOLDERS.sub("", text)


def plans_by_version(plan: Plan) -> list[Plan]:
    """This plan, and its like on each other release that the repro applies to, oldest first."""
    plans = [plan]
    for version in RELEASES:
        if version.release_key != plan.toolchain.version.release_key:
            with suppress(Fault):
                release = Toolchain.release(version)
                other = make_plan(plan.repro, plan.requested, release, plan.flags, plan.session)
                plans += [] if ruled_out(other) else [other]
    return sorted(plans, key=lambda each: each.toolchain.version)


def compile_flags(work: Workspace, plan: Plan, written: Callable[[str], str]) -> list[str]:
    """All of the plan's, in the spelling of the workspace's toolchain.

    `written` gives each flag that may hold a substitution in the form that it is to have.
    """
    given = [*plan.recipe.flags, *(flag.replace("%", "%%") for flag in plan.flags)]
    recipe = replace(plan.recipe, flags=())
    other = replace(work, recipe=recipe, target=plan.target, extra_flags=tuple(map(written, given)))
    return other.compile_command()[1:]


def needs_our_set_up(command: str, plan: Plan) -> bool:
    """Whether a RUN or INPUT line needs Python, or a program from PACKAGES."""
    packaged = plan.recipe.packages and re.search(r"(?<![\w-])(?!iree-)[\w-]+-opt\b", command)
    return bool("%python" in command or packaged)


def runs_iree(command: str) -> bool:
    return bool(re.search(r"%compile|(?<![\w-])iree-\w", command))
