"""What of a stranger's flags, IR and prose is kept: nothing that names a program or a file."""

import re
from pathlib import Path

from iree_regress.mlir import source
from iree_regress.mlir.scanner import without_comments
from iree_regress.system.faults import Fault
from iree_regress.system.safe_text import MASK, without_secrets

# One of these words in the name of a flag, a pass or an option rules it out.
_OUTWARD_WORD = re.compile(
    r"paths?|dir|directory|files?|filename|dump|plugin|linker|ptxas|library|spec|listing"
    r"|substitute|substitutions|exports?|import|parameters?|archive|reproducer|command|print"
    r"|snapshot|log|profile|dotgraph|bitcode|statistics|remarks|toolkit|tool|load|binary|opts"
    r"|prefix"
)
_OUTWARD_NAME = re.compile(
    r"preprocess-executables|transform-dialect$|serialize|link-module|-(to|from|with)$"
)
_ONLY_SOUNDS_OUTWARD = re.compile(
    r"export-benchmark-funcs|command-buffers|direct-load|export-to-torch|export-ordinals"
)
_PHASE_FLAGS = ("--compile-to", "--compile-from", "--compile-mode")
# Other flags may only be switched or given a number.
_TAKES_A_WORD = re.compile(
    r"-(type|level|strategy|model|mode|backends|device|target|chip|arch|cpu|features|triple|abi"
    r"|ukernels|resolver|favor|operations|ops|along|sanitize|bf16|f32)$"
)
_WORD = r"([\w+-][\w+,.\[\]-]*)?"
_PASS_FLAG = re.compile(
    r"--(iree|torch|torchdynamo|torchscript|convert|linalg|tosa|stablehlo|scf|arith|tensor|vector"
    r"|affine|memref|one-shot|fold|lower|loop|symbol|resolve)-.*"
    r"|--(canonicalize|cse|inline|sccp|mem2reg|sroa)"
)


def is_safe(flag: str, tool: str) -> bool:
    name, _, value = flag.partition("=")
    if not re.fullmatch(r"--[a-zA-Z0-9][\w-]*", name, re.ASCII) or not value.isascii():
        return False
    if name in _PHASE_FLAGS:
        return bool(re.fullmatch(r"[a-z-]+", value))
    if name.endswith("pass-pipeline"):
        return name in ("--pass-pipeline", "--iree-preprocessing-pass-pipeline") and names_no_file(
            value
        )
    is_pass = tool == "iree-opt" and bool(_PASS_FLAG.fullmatch(name))
    if not (names_no_file(name) and (is_pass or name.startswith("--iree-"))):
        return False
    if is_pass and "=" in value:
        return names_no_file(value)
    allowed = _WORD if _TAKES_A_WORD.search(name) else r"(?i:true|false)|\d*"
    return bool(re.fullmatch(allowed, value))


def names_no_file(text: str) -> bool:
    """For a flag's name, a pass pipeline, or a pass's options."""
    names = re.findall(r"[\w-]+", _ONLY_SOUNDS_OUTWARD.sub("x", text.lower()))
    return bool(re.fullmatch(r"[\w .,=(){}+-]+", text, re.ASCII)) and not any(
        any(map(_OUTWARD_WORD.fullmatch, re.split(r"[-_]", name))) or _OUTWARD_NAME.search(name)
        for name in names
    )


def without_empty_options(flag: str) -> str:
    """torch-mlir's error reports spell out every option of a pipeline, such as `extra-library=`."""
    if "pass-pipeline=" not in flag:
        return flag
    return re.sub(r"\{\s*\}", "", re.sub(r"(?<=[{ ])[\w-]+=(?=[ }])", "", flag))


# With these, IR makes the compiler write a file or run a pass of its choice, as a flag could.
_OUTWARD_NAMES = (
    b"static_library_output",
    b"apply_registered_pass",
    b"tuning_spec_mlirbc",
    b"preprocessing_pipeline",
    b"pass_pipeline",
)
_PIPELINE = re.compile(rb'(?:preprocessing_pipeline = )?#[\w.]+_pipeline<"([^"]*)">')
_ESCAPED_NAME = re.compile(rb'"(?=[\w.]*\\[0-9a-fA-F]{2})[\w.\\]*+"\s*(?:[=(]|$)')


def copy_without_comments(program: Path, copy: Path, *, trust: bool = False) -> None:
    """Directives are comments, so none of a stranger's outlives this."""
    with program.open("rb") as original, copy.open("wb") as file:
        last = b"\n"
        for saved in original:
            for line in map(_code, source.tidy(saved).splitlines(keepends=True)):
                if not trust and (name := _outward_name(line)):
                    raise Fault(f"its {name} could write a file; --trust keeps it")
                file.write(line)
                last = line[-1:] or last
        file.write(b"" if last == b"\n" else b"\n")


def as_prose(text: str) -> str:
    """One line in which neither this tool, lit nor FileCheck finds a directive."""
    words = "".join(c if c.isprintable() else " " for c in without_secrets(text)).split()
    return re.sub(r"(?<=[A-Z)}]):+|(?<=/)/+", "", " ".join(words))[:160]


def _code(line: bytes) -> bytes:
    if b"//" not in line:
        return without_secrets(line.decode("latin-1")).encode("latin-1") if b'"' in line else line
    code = without_comments(line.decode(errors="replace")).rstrip()
    # What is left stands in a string, where an escape means the same.
    code = re.sub(r"(?<!/)(/+)/(?=\s*+[A-Z])", lambda m: r"\2F" * len(m[1]) + "/", code)
    return f"{without_secrets(code)}\n".encode() if code else b""


def _outward_name(line: bytes) -> str:
    if b"\\" in line and _ESCAPED_NAME.search(line):
        return "name with an escape in it"
    if b"_pipeline" in line:
        line = _PIPELINE.sub(lambda m: b"" if names_no_file(m[1].decode("latin-1")) else m[0], line)
    return next((name.decode() for name in _OUTWARD_NAMES if name in line), "")


def as_public_url(url: str) -> str:
    """Without a login, and without the parameters that hold a secret."""
    masked = without_secrets(url).replace(f"://{MASK}@", "://")
    address, _, query = masked.partition("?")
    kept = "&".join(part for part in query.split("&") if MASK not in part)
    return f"{address}?{kept}" if kept else address
