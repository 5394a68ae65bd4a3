"""Which of a stranger's flags may be used: none that can name a program, a plug-in or a file."""

import re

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
        return name in ("--pass-pipeline", "--iree-preprocessing-pass-pipeline") and stays_in(value)
    is_pass = tool == "iree-opt" and bool(_PASS_FLAG.fullmatch(name))
    if not (stays_in(name) and (is_pass or name.startswith("--iree-"))):
        return False
    if is_pass and "=" in value:
        return stays_in(value)
    allowed = _WORD if _TAKES_A_WORD.search(name) else r"(?i:true|false)|\d*"
    return bool(re.fullmatch(allowed, value))


def stays_in(text: str) -> bool:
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
