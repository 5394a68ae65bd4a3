"""Who owns a file, by the repository's CODEOWNERS."""

import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Self

from iree_regress.bisecting.clone import OFFLINE, Repository

# In the order in which GitHub looks for it.
_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
# IREE gives a path to this account to leave it without an owner.
_NOBODY = "@ghost"
_WILDCARDS = {"**/": "(?:.*/)?", "**": ".*", "*": "[^/]*", "?": "[^/]"}


@dataclass(frozen=True)
class CodeOwners:
    rules: list[tuple[re.Pattern[str], list[str]]]

    @classmethod
    def read(cls, repository: Repository, *revisions: str) -> Self:
        """From the first of the revisions that has the file."""
        for name in (f"{revision}:{place}" for revision in revisions for place in _PLACES):
            finished, text = repository.attempt("cat-file", "blob", name, env=OFFLINE)
            if finished.ok:
                return cls.parse(text)
        return cls([])

    @classmethod
    def parse(cls, text: str) -> Self:
        lines = text.removeprefix("\ufeff").splitlines()
        rules = filter(None, (re.findall(r"(?:\\.|\S)+", line.partition("#")[0]) for line in lines))
        return cls([(_compiled(pattern), owners) for pattern, *owners in rules])

    def of(self, paths: Iterable[str]) -> tuple[str, ...]:
        """Those who own the most of them first. For each path the last rule that fits decides."""
        counts: Counter[str] = Counter()
        for path in paths:
            counts.update(next((o for rule, o in reversed(self.rules) if rule.fullmatch(path)), []))
        return tuple(owner for owner, _ in counts.most_common() if owner != _NOBODY)


def _compiled(pattern: str) -> re.Pattern[str]:
    """As in .gitignore, except that `docs/*` does not reach into the folders in docs."""
    anywhere = "" if "/" in pattern.rstrip("/") else _WILDCARDS["**/"]
    parts = re.findall(r"\*\*+/?|\\?.", pattern.strip("/"))
    body = "".join(_WILDCARDS.get(part) or re.escape(part[-1]) for part in parts)
    below = "/.*" if pattern.endswith("/") else "" if pattern.endswith("/*") else "(?:/.*)?"
    return re.compile(anywhere + body + below)
