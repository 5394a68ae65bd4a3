"""What a record or a stored value was made from, prose comments aside."""

import hashlib
import io
import re
import tokenize
from collections.abc import Iterable
from pathlib import Path

from iree_regress.mlir import source
from iree_regress.repro.directives import DIRECTIVE
from iree_regress.repro.repro import Repro
from iree_regress.repro.typos import check_prefixes
from iree_regress.system.files import digest_of, file_digest

_CODE_BEFORE_COMMENT = re.compile(rb'(?:[^"/]++|"(?:[^"\\]++|\\.)*+"|/(?!/))*+(?=//)')
_DESCRIPTIVE = ("ISSUE", "FIX", "NO-FILECHECK", "TAGS")


def repro_digest(repro: Repro) -> str:
    directives = [
        (d.name, d.conditions, d.value) for d in repro.directives if d.name not in _DESCRIPTIVE
    ]
    return digest_of(
        directives,
        program_digest(repro.path, check_prefixes(repro.directives)),
        sorted(essence(path) for path in files_used(repro)),
        *((each.when, each.pattern, each.replacement) for each in repro.respellings),
    )


def reference_digest(reference: Path) -> str:
    return digest_of(sorted(map(essence, with_named_files([reference]))))


def files_used(repro: Repro) -> set[Path]:
    """Its references, the files that its directives name, and the files that those name."""
    commands = [
        d.value for d in repro.directives if d.name in ("RUN", "INPUT", "FLAGS", "RUN-FLAGS")
    ]
    named = [
        path
        for command in commands
        for name in re.findall(r"""%[Sp]["']?/([^\s"'|;&<>(),]+)""", command)
        for path in _files_at(repro.path.parent, name)
    ]
    return with_named_files([*repro.references, *named]) - {repro.path.resolve()}


def _files_at(folder: Path, name: str) -> list[Path]:
    paths = list(folder.glob(name)) if "*" in name.replace("**", "") else [folder / name]
    inside = [file for path in paths if path.is_dir() for file in path.rglob("*")]
    return [p for p in [*paths, *inside] if p.is_file() and "__pycache__" not in p.parts]


def with_named_files(paths: Iterable[Path]) -> set[Path]:
    found: set[Path] = set()
    pending = list(paths)
    while pending:
        path = pending.pop().resolve()
        if path in found:
            continue
        found.add(path)
        if path.suffix == ".py":
            text = _python_code(path)
            names = set(re.findall(r"""["']([^"'\n\0]{1,200}\.\w+)["']""", text))
            modules = re.findall(r"^\s*(?:from|import) +([\w.]+)", text, re.MULTILINE)
            names.update(f"{module.replace('.', '/')}.py" for module in modules)
            folders = (path.parent, path.parent / "Inputs")
            pending += [f / name for f in folders for name in names if (f / name).is_file()]
    return found


def essence(path: Path) -> str:
    """A file's digest, prose comments aside."""
    if path.suffix == ".py":
        return digest_of(_python_code(path))
    if path.suffix == ".mlir":
        return program_digest(path, {"CHECK"})
    return file_digest(path)


def _python_code(path: Path) -> str:
    text = path.read_text(encoding="utf-8-sig", errors="replace")
    text = re.sub(r"(?m)^\t+", lambda indent: indent[0].expandtabs(4), text)
    lines = text.split("\n")
    try:
        for token in tokenize.generate_tokens(io.StringIO(text).readline):
            if token.type == tokenize.COMMENT:
                row, column = token.start
                lines[row - 1] = lines[row - 1][:column]
    except (tokenize.TokenError, SyntaxError):
        return text  # Running it will say what is wrong.
    return "\n".join(line.rstrip() for line in lines if line.strip())


def program_digest(path: Path, prefixes: set[str]) -> str:
    """The code, and the comments that FileCheck or iree-opt read."""
    checks = "|".join(map(re.escape, sorted(prefixes))) or "(?!)"
    meaningful = re.compile(rf"\b({checks})[\w{{}}-]*:|expected-\w+|^// -----")
    digest = hashlib.sha256()
    at_start = True
    for piece in map(source.tidy, source.pieces(path)):
        line = piece.strip()
        if at_start and (code := _CODE_BEFORE_COMMENT.match(line)):
            comment = line[code.end() :].decode(errors="replace")
            if DIRECTIVE.match(comment) or not meaningful.search(comment):
                line = code[0].rstrip()
        if line:
            digest.update(line + b"\n")
        at_start = piece.endswith(b"\n")
    return digest.hexdigest()
