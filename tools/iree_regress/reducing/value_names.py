"""Names that say what a value is, in the place of the printer's numbers."""

import itertools
import re

from iree_regress.mlir.scanner import STRING

_NAME = re.compile(rf"{STRING}|%[\w$.-]+")
_NUMBERED = re.compile(r"%(?:arg)?\d+")
_RESULT = re.compile(r'(?::\d+)? = (?:torch\.operator )?"?([A-Za-z_][\w.]*)')
_ARGUMENT = re.compile(r": | = |, .*\) = ")


def with_readable_names(text: str) -> str:
    """A result is named for its op. The caller has MLIR confirm that nothing else changed."""
    taken = set(_NAME.findall(text))
    current: dict[str, str] = {}

    def fresh(stem: str) -> str:
        numbered = (f"%{stem}_{n}" if n else f"%{stem}" for n in itertools.count())
        name = next(name for name in numbered if name not in taken)
        taken.add(name)
        return name

    def renamed(token: re.Match[str]) -> str:
        line = token.string
        if not _NUMBERED.fullmatch(token[0]):
            return token[0]
        if not line[: token.start()].strip() and (op := _RESULT.match(line, token.end())):
            current[token[0]] = fresh(_stem(op[1]))
        elif token[0].startswith("%arg") and _ARGUMENT.match(line, token.end()):
            current[token[0]] = fresh("input" if ".func " in line else "item")
        return current.get(token[0], token[0])

    return "".join(_NAME.sub(renamed, line) for line in text.splitlines(keepends=True))


def _stem(op: str) -> str:
    """Of torch.aten.add.Tensor, add; of flow.tensor.transfer, transfer."""
    parts = op.split(".")
    word = parts[2] if parts[:2] == ["torch", "aten"] else parts[-1]
    return {"ListConstruct": "list"}.get(word, word.strip("_").lower())
