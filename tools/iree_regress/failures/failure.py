"""One thing that went wrong. Its text is made from it, and is never read back."""

import re
from dataclasses import dataclass
from enum import StrEnum

DIAGNOSIS_LIMIT = 4000
EMULATED = "note: seen on the MI300 emulator, not on a GPU"
RACE = "note: a race: the values depend on the order in which the waves run"

ASSERTION = re.compile(r"Assertion (?:`.*' failed\.|failed: .*)|UNREACHABLE executed.*")
"""As glibc prints it, as other C libraries do, and llvm_unreachable."""
_OP = re.compile(r"'(\w+\.[\w.]+)' op |operation '(\w+\.[\w.]+)'")


class Outcome(StrEnum):
    """Of several, the first in this order is the outcome."""

    UNSUPPORTED = "unsupported"
    CRASH = "crash"
    HANG = "hang"
    ERROR = "error"
    RUN_ERROR = "run-error"
    WRONG = "wrong"
    CHECK = "check"
    PASS = "pass"

    @property
    def is_failure(self) -> bool:
        return self not in (Outcome.UNSUPPORTED, Outcome.PASS)

    @property
    def needs_device(self) -> bool:
        return self in (Outcome.RUN_ERROR, Outcome.WRONG)


class Stage(StrEnum):
    """The step of an evaluation in which a failure shows."""

    INPUT = "INPUT"
    COMPILE = "compile"
    LIMIT = "LIMIT"
    RUN_LINE = "RUN"
    EXECUTION = "run"
    RESULT = "result"
    ARGUMENT = "argument"
    EXPECT = "EXPECT"


class Difference(StrEnum):
    """The way in which a value is wrong."""

    COUNT = "count"
    SHAPE = "shape"
    DTYPE = "dtype"
    NAN = "nan"
    INFINITY = "infinity"
    ELEMENTS = "elements"

    @property
    def is_of_elements(self) -> bool:
        return self in (Difference.NAN, Difference.INFINITY, Difference.ELEMENTS)


@dataclass(frozen=True)
class Mismatch:
    difference: Difference
    actual: str
    """The count of results, the shape, the dtype, or the worst element."""
    expected: str
    differing: int = 0
    elements: int = 0
    at: tuple[int, ...] = ()
    tolerance: str = ""
    varies: bool = False
    """Another run gave other values, as a read of uninitialised memory or a race does."""

    @property
    def summary(self) -> str:
        """Without the worst element, which may differ between machines."""
        if self.difference.is_of_elements:
            return f"{self.differing} of {self.elements} elements differ"
        what = "" if self.difference is Difference.COUNT else f"{self.difference} "
        return f"{what}{self.actual}, expected {self.expected}"

    def __str__(self) -> str:
        if not self.difference.is_of_elements:
            return self.summary
        return (
            f"{self.summary}; the worst, at {list(self.at)}, is {self.actual}, "
            f"expected {self.expected} (tolerance: {self.tolerance})"
        )


@dataclass(frozen=True)
class Failure:
    """An evaluation may find several."""

    outcome: Outcome
    stage: Stage
    messages: tuple[str, ...] = ()
    """What the program said, errors first, with no file names, echoed source or stack frames."""
    number: int | None = None
    """Which RUN line, counted from 1; which result or argument, counted from 0."""
    name: str = ""
    """A limit's metric, or the name that the program gives a value."""
    program: str = ""
    """The one that failed."""
    signal: str = ""
    """The one that it died of."""
    sanitizer: str = ""
    """The one that reported a bug in it, which is a crash however the program then ends."""
    stack: tuple[str, ...] = ()
    """The innermost frames of a crash. They depend on the build, so no diagnosis has them."""
    timeout: float = 0.0
    """The seconds after which it was ended, if it ran out of time."""
    failing_pass: str = ""
    locations: tuple[str, ...] = ()
    """FILE:LINE, or a name, for each error that has a place in the source."""
    mismatch: Mismatch | None = None
    refused: bool = False
    """The release does not know the flag, syntax or op, so this says nothing of the bug."""
    described: bool = False
    """A BUG line matches it."""
    quoted: bool | None = None
    """Whether a BUG line quotes its assertion. None unless it has one, and some line quotes one."""
    emulated: bool = False
    race: bool = False
    command: str = ""
    call: int | None = None
    """Which of a reference's `calls()`, counted from 0."""
    entry: str = ""
    """The function of that call."""
    sizes: str = ""
    """The shapes in which that call differs from others of its function."""

    @property
    def subject(self) -> str:
        """What failed, and in which call: `call 1 (decode): result 0`."""
        return call_prefix(self.call, self.entry) + self.part

    @property
    def part(self) -> str:
        """What failed: `compile`, `INPUT`, `run`, `result 0`, `RUN 1`, a limit's metric."""
        if self.stage is Stage.LIMIT:
            return self.name
        if self.mismatch and self.mismatch.difference is Difference.COUNT:
            return "result count"
        return str(self.stage) if self.number is None else f"{self.stage} {self.number}"

    @property
    def op(self) -> str:
        """The first that the compiler's messages name."""
        found = next(filter(None, map(_OP.search, self.messages)), None)
        return found[1] or found[2] if found else ""

    @property
    def assertion(self) -> str:
        """The one that it died of. Only a build with assertions has any, and no release does."""
        crashed = self.signal or self.sanitizer
        return self.messages[0] if crashed and ASSERTION.match("".join(self.messages[:1])) else ""

    @property
    def gist(self) -> str:
        """The headline, with what an assertion or a sanitizer says."""
        said = self.messages[:1] if self.assertion or self.sanitizer else ()
        return ": ".join([self.headline, *said])

    @property
    def headline(self) -> str:
        """The cause, in one line."""
        return call_prefix(self.call, self.entry) + self._lines()[0]

    @property
    def diagnosis(self) -> str:
        """The text that BUG and EXPECT patterns match. docs/repros.md promises its wording."""
        notes = [f"note: in this call, {self.sizes}"] * bool(self.sizes)
        notes += [RACE] * self.race + [EMULATED] * self.emulated
        return bounded("\n".join([self.headline, *self._lines()[1:], *notes]))

    def _lines(self) -> list[str]:
        place = f" in pass {self.failing_pass}" if self.failing_pass else ""
        if self.mismatch:
            name = f" ({self.name})" if self.name else ""
            return [f"{self.part}{name}: {self.mismatch}"]
        if self.timeout:
            return [f"{self.program} timed out after {self.timeout:g} s{place}"]
        if self.signal or self.sanitizer:
            # The signal differs between runs of one wild access, so it stays off the first line.
            ending = [f"signal: {self.signal}"] if self.signal else []
            return [f"{self.program} crashed{place}", *self.messages, *ending]
        first, *rest = self.messages or (str(self.outcome),)
        if self.stage is Stage.RUN_LINE:
            first = f"{self.subject} failed: {first}"
        return [first, *[f"failing pass: {self.failing_pass}"] * bool(place), *rest]


def call_prefix(number: int | None, entry: str) -> str:
    """What a message about a call starts with. The one call of `inputs()` names no entry."""
    return f"call {number} ({entry}): " if entry else ""


def bounded(text: str) -> str:
    return text if len(text) <= DIAGNOSIS_LIMIT else f"{text[: DIAGNOSIS_LIMIT - 6]} [...]"
