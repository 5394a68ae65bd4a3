"""IREE's version names, in their true order."""

import re
from dataclasses import dataclass, field
from typing import Self

_DATED = re.compile(r"(20[0-9]{6})(?:\.([0-9]{1,9}))?")
_NUMBERED = re.compile(
    r"([0-9]{1,4})(?:\.([0-9]{1,4}))?(?:\.([0-9]{1,4}))?(?:rc([0-9]{1,8})|(\.dev\S*|\+\S+))?"
)
_DEVELOPMENT, _FINAL = 10**8, 10**8 + 1


@dataclass(frozen=True, order=True)
class Version:
    """Dated versions come first, then numbered ones, then builds with no version."""

    key: tuple[int, ...]
    name: str = field(compare=False)

    @classmethod
    def parse(cls, name: str) -> Self:
        if match := _DATED.fullmatch(name):
            return cls((0, int(match[1]), int(match[2] or 0), 0, _FINAL), name)
        if match := _NUMBERED.fullmatch(name):
            stage = int(match[4]) if match[4] else _DEVELOPMENT if match[5] else _FINAL
            return cls((1, *(int(part or 0) for part in match.groups()[:3]), stage), name)
        raise ValueError(f"'{name}' is not an IREE version such as 3.2.0 or 20240410.859")

    @classmethod
    def of(cls, name: str) -> Self:
        """The version of a result, whose `iree` may name a build with no version."""
        try:
            return cls.parse(name)
        except ValueError:
            return cls((2, 0, 0, 0, _DEVELOPMENT), name)

    def as_build(self, name: str) -> "Version":
        """The version of a build from source that conditions take for this one."""
        return Version((*self.release_key, _DEVELOPMENT), name)

    @property
    def release_key(self) -> tuple[int, ...]:
        """What conditions compare: X.Y.ZrcN counts as X.Y.Z."""
        return self.key[:4]

    @property
    def dated(self) -> bool:
        return self.key[0] == 0

    @property
    def published(self) -> bool:
        """A release or a nightly, as opposed to somebody's own build."""
        return self.key[4] != _DEVELOPMENT

    @property
    def final(self) -> bool:
        return self.key[4] == _FINAL

    def __str__(self) -> str:
        return self.name
