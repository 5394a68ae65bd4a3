"""FIX lines: a fix that no recorded release need have yet."""

import re
from dataclasses import dataclass
from typing import Self

from iree_regress.toolchain.releases import RELEASES, is_release
from iree_regress.toolchain.versions import Version

_FIX = re.compile(r"(https?://\S+|[0-9a-fA-F]{7,40})\s+after\s+(\S+)")
_SIGNS_OF_A_FIX = re.compile(r"^\S*$|^(https?://|#?\w*\d)|^[0-9a-fA-F]{7}|\bafter v?\d")


def is_prose(value: str) -> bool:
    """People also write `FIX:` before a sentence, as IREE's own tests do."""
    return not _SIGNS_OF_A_FIX.search(value)


@dataclass(frozen=True)
class Fix:
    change: str
    """A commit or a URL."""
    after: Version
    """The last release without it."""

    @classmethod
    def parse(cls, text: str) -> Self:
        if not (match := _FIX.fullmatch(text)):
            raise ValueError(
                "expected a commit or a URL, then `after` and the last release without the fix, "
                f"as in '1a2b3c4 after {RELEASES[-1]}', not '{text}'"
            )
        after = Version.parse(match[2])
        if not is_release(after) or (after < RELEASES[-1] and after not in RELEASES):
            raise ValueError(f"{after} is not a release: name the last one without the fix")
        return cls(match[1], after)

    def is_in(self, version: Version) -> bool:
        return version.release_key > self.after.release_key

    def may_be_in(self, version: Version) -> bool:
        """Main keeps a release's number for some days after that release is cut."""
        return version.release_key == self.after.release_key and not version.final

    def __str__(self) -> str:
        return f"{self.change} after {self.after}"
