"""How a BUG or EXPECT line describes a failure."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from typing import Self

from iree_regress.failures.failure import Failure, Outcome

ISLAND = re.compile(r"\{\{(.*?\}*)\}\}")


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Literal text with {{regex}} islands. As in FileCheck, a run of blanks matches any other."""
    parts = []
    for index, piece in enumerate(ISLAND.split(pattern)):
        if index % 2:
            parts.append(f"(?:{piece})")
        elif "{{" in piece:
            raise ValueError("'{{' is not closed")
        else:
            parts.append(r"[ \t]+".join(map(re.escape, re.split(r"[ \t]+", piece))))
    # `result 1` is not `result 10`.
    end = r"(?!\d)" if re.search(r"\b(result|argument|RUN|call) \d+$", pattern) else ""
    try:
        return re.compile("".join(parts) + end)
    except (re.error, OverflowError, RecursionError) as error:
        raise ValueError(f"bad regular expression in '{pattern}': {error}") from None


@dataclass(frozen=True)
class Symptom:
    outcome: Outcome
    pattern: str

    @classmethod
    def parse(cls, text: str) -> Self:
        name, _, pattern = (part.strip() for part in text.partition(":"))
        failures = [outcome.value for outcome in Outcome if outcome is not Outcome.PASS]
        if name not in failures:
            raise ValueError(f"'{name}' is not an outcome; use one of {', '.join(failures)}")
        compile_pattern(pattern)
        return cls(Outcome(name), pattern)

    def matches(self, failure: Failure) -> bool:
        if failure.refused:
            # A bare `BUG: error` must not turn every unknown flag of an old release into the bug.
            kinds = (failure.outcome, Outcome.UNSUPPORTED, Outcome.ERROR)
            if not self.pattern or self.outcome not in kinds:
                return False
        elif self.outcome is not failure.outcome:
            return False
        return bool(compile_pattern(self.pattern).search(failure.diagnosis))

    def __str__(self) -> str:
        return f"{self.outcome}: {self.pattern}" if self.pattern else str(self.outcome)


def bugs_shown(bugs: Mapping[int, Symptom], failure: Failure) -> list[int]:
    """The numbers of the BUG lines that describe a failure.

    Where they quote an assertion, no other assertion is the bug. Where they quote none, the error
    that a release reports may be followed by one. EXPECT lines get no such leave.
    """
    if not failure.assertion:
        return [number for number, bug in bugs.items() if bug.matches(failure)]
    if (quoted := is_quoted(bugs.values(), failure)) is not None:
        return [n for n, bug in bugs.items() if quoted and is_quoted([bug], failure)]
    said = failure.messages[1:]
    error = replace(failure, outcome=Outcome.ERROR, signal="", messages=said or ("",))
    return [
        number
        for number, bug in bugs.items()
        if bug.matches(failure) or (bug.pattern and bug.matches(error))
    ]


def is_quoted(bugs: Collection[Symptom], failure: Failure) -> bool | None:
    """Whether a BUG line quotes the failure's assertion. None if there is none on either side."""
    if not failure.assertion:
        return None
    patterns = [bug.pattern for bug in bugs if bug.outcome is failure.outcome and bug.pattern]
    if any(compile_pattern(pattern).search(failure.assertion) for pattern in patterns):
        return True
    quoting = [bug for bug in bugs if re.search(r"\bAssertion\b|UNREACHABLE", bug.pattern)]
    return any(bug.matches(failure) for bug in quoting) if quoting else None
