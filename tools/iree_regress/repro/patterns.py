"""How a BUG or EXPECT line describes a failure."""

import re
from dataclasses import dataclass
from typing import Self

from iree_regress.failures.failure import Failure, Outcome

_ISLAND = re.compile(r"\{\{(.*?\}*)\}\}")


def compile_pattern(pattern: str) -> re.Pattern[str]:
    """Literal text with {{regex}} islands. As in FileCheck, a run of blanks matches any other."""
    parts = []
    for index, piece in enumerate(_ISLAND.split(pattern)):
        if index % 2:
            parts.append(f"(?:{piece})")
        elif "{{" in piece:
            raise ValueError("'{{' is not closed")
        else:
            parts.append(r"[ \t]+".join(map(re.escape, re.split(r"[ \t]+", piece))))
    # `result 1` is not `result 10`.
    end = r"(?!\d)" if re.search(r"\b(result|argument|RUN) \d+$", pattern) else ""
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
