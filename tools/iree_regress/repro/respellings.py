"""respellings.toml: how old releases spell what the repros of a corpus write in today's syntax."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

import msgspec

from iree_regress.mlir import source
from iree_regress.repro.conditions import Context, holds, version_in
from iree_regress.repro.directives import DIRECTIVE, comma_list
from iree_regress.system.faults import Fault

FILE_NAME = "respellings.toml"


class Respelling(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    when: str
    """Conditions on IREE's version, with commas between them."""
    pattern: str
    replacement: str

    def __post_init__(self) -> None:
        if not all(map(version_in, comma_list(self.when) or [""])):
            raise ValueError(f"`when` takes versions, such as 'iree<3.3', not '{self.when}'")
        try:
            re.compile(self.pattern).sub(self.replacement, "")
        except (re.error, IndexError) as error:
            raise ValueError(f"bad `pattern` or `replacement`: {error}") from None
        if re.search(self.pattern, ""):
            raise ValueError("`pattern` matches an empty line")

    def applies(self, context: Context) -> bool:
        return all(holds(condition, context) for condition in comma_list(self.when))

    def apply(self, line: str) -> str:
        # A line stays one line, so that a diagnostic's number is that of the repro.
        return re.sub(self.pattern, self.replacement, line).replace("\n", " ")


class _File(msgspec.Struct, forbid_unknown_fields=True):
    respelling: tuple[Respelling, ...] = ()


def load_respellings(corpus: Path) -> tuple[Respelling, ...]:
    path = corpus / FILE_NAME
    try:
        return _parsed(path.read_bytes()) if path.exists() else ()
    except ValueError as error:
        raise Fault(f"{path}: {error}") from None


@lru_cache(maxsize=4)
def _parsed(data: bytes) -> tuple[Respelling, ...]:
    return msgspec.convert(tomllib.loads(data.decode("utf-8-sig")), _File).respelling


@dataclass(frozen=True)
class Respeller:
    """For one repro's code and check lines. Its prose and directives stay as they are."""

    path: Path
    check_prefixes: frozenset[str]

    def touching(self, respellings: Sequence[Respelling]) -> tuple[Respelling, ...]:
        """Those that change a line, as it is written or as those before them leave it."""
        if not respellings or source.is_bytecode(self.path):
            return ()
        found = set()
        for line, _ in self._lines():
            spellings = {line}
            for each in respellings:
                if changed := {new for old in spellings if (new := each.apply(old)) != old}:
                    found.add(each)
                    spellings |= changed
        return tuple(each for each in respellings if each in found)

    def write_copy(self, respellings: Sequence[Respelling], copy: Path) -> None:
        with copy.open("w", encoding="utf-8", errors="surrogateescape", newline="") as file:
            for line, rest in self._lines():
                for each in respellings:
                    line = each.apply(line)
                file.write(line + rest)

    def _lines(self) -> Iterator[tuple[str, str]]:
        """Each as the part that is respelled, and the rest."""
        is_check = re.compile(rf"\b({'|'.join(map(re.escape, self.check_prefixes))})[\w{{}}-]*:")
        for piece in map(source.tidy, source.pieces(self.path)):
            text = piece.decode(errors="surrogateescape")
            is_comment = text.lstrip().startswith("//")
            stays = is_comment and (DIRECTIVE.match(text) or not is_check.search(text))
            line = "" if stays else text.removesuffix("\n")
            yield line, text[len(line) :]
