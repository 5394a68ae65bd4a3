"""lit's substitutions and ours, put into a command so that a path stays one word of text."""

import re
import shlex
from collections.abc import Callable, Sequence

PHASES = (
    "input",
    "abi",
    "preprocessing",
    "global-optimization",
    "dispatch-creation",
    "flow",
    "stream",
    "executable-sources",
    "executable-configurations",
    "executable-targets",
    "hal",
    "vm",
)
LIT_NAMES = ("%", "s", "S", "p", "t", "T", "{pathsep}")
BEFORE_COMPILE_NAMES = ("compile", "python")
AFTER_COMPILE_NAMES = ("vmfb", "{isa}", *(f"{{ir:{phase}}}" for phase in PHASES))

_SUBSTITUTION = re.compile(r"%(compile|python|vmfb|\{[^}\s]*\}|[%sSptT])")
_SHELL_TOKEN = re.compile(rf"{_SUBSTITUTION.pattern}|\\[^%]|\$\(|['\"()]")

Words = Callable[[str], Sequence[str]]


def names_in(command: str) -> list[str]:
    return _SUBSTITUTION.findall(command)


def substitute_plain(text: str, words: Words) -> str:
    """For a flag, which no shell will read."""
    return _SUBSTITUTION.sub(lambda match: " ".join(words(match[1])), text)


def substitute_shell(command: str, words: Words) -> str:
    """Each value is quoted to suit the quotes that it stands in."""
    nesting = [""]

    def replace(match: re.Match[str]) -> str:
        token, inside = match[0], nesting[-1]
        if match[1] == "%":
            return "%"
        if match[1]:
            quoted = shlex.join(words(match[1]))
            if inside not in ("'", '"'):
                return quoted
            return inside + shlex.quote(" ".join(words(match[1]))) + inside
        if inside == "'":
            if token.endswith("'"):
                nesting.pop()
        elif token == inside == '"' or (token == ")" and inside == "("):
            nesting.pop()
        elif token == "$(" or (token in ("'", '"', "(") and inside != '"'):
            nesting.append(token[-1])
        return token

    return _SHELL_TOKEN.sub(replace, command)
