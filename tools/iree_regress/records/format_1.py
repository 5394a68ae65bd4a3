"""Format 1 kept a failure only as its text. This is the one place that reads such text back."""

import re
from collections.abc import Sequence
from dataclasses import replace

from iree_regress.failures.failure import Difference, Failure, Mismatch, Outcome, Stage

_NUMBERED = re.compile(r"(RUN|result|argument) (\d{1,9})")
_ENDED = re.compile(r"(.+?) (?:crashed|timed out after ([\d.]+) s)(?: in pass (.*))?")
_VALUE = r"{}(?: \((?P<name>.*?)\))?: (?P<how>.*)"
_ELEMENTS = re.compile(
    r"(\d+) of (\d+) elements differ; the worst, at \[([\d, ]*)\], is (\S+), expected (\S+) "
    r"\(tolerance: (.*)\)"
)
_TYPES = re.compile(r"(?:(shape|dtype) )?(.*), expected (.*)")


def ran_on(target: str, chip: str) -> str:
    """For a result that was run. The device's name was not kept, so its chip stands for it."""
    family = target.partition(":")[0]
    return family if family == "cpu" else chip or family


def failures_in(outcome: Outcome, failing: Sequence[str], diagnosis: str) -> tuple[Failure, ...]:
    """The text may be cut, so a later failure may be known only by its subject."""
    if outcome is Outcome.PASS:
        return ()
    lines = diagnosis.splitlines()
    first, *rest = [_failure(outcome, subject, lines) for subject in failing or ["compile"]]
    if not first.mismatch:
        first = _with_cause(first, lines)
    return replace(first, outcome=outcome, refused=not failing and not outcome.is_failure), *rest


def _failure(outcome: Outcome, subject: str, lines: Sequence[str]) -> Failure:
    if numbered := _NUMBERED.fullmatch(subject):
        stage, number = Stage(numbered[1]), int(numbered[2])
    elif subject == "result count":
        stage, number = Stage.RESULT, None
    elif subject in tuple(Stage):
        return Failure(outcome, Stage(subject))
    else:
        return Failure(Outcome.CHECK, Stage.LIMIT, name=subject)
    if stage is Stage.RUN_LINE:
        return Failure(Outcome.CHECK, stage, number=number)
    pattern = re.compile(_VALUE.format(subject))
    found = next(filter(None, map(pattern.fullmatch, lines)), None)
    name, mismatch = (found["name"] or "", _mismatch(found["how"])) if found else ("", None)
    return Failure(Outcome.WRONG, stage, number=number, name=name, mismatch=mismatch)


def _with_cause(failure: Failure, lines: Sequence[str]) -> Failure:
    first, *rest = lines or [""]
    labelled = dict(line.partition(": ")[::2] for line in reversed(rest))
    said = [line for line in rest if not line.startswith(("failing pass: ", "signal: "))]
    if ended := _ENDED.fullmatch(first):
        failure = replace(failure, program=ended[1], failing_pass=ended[3] or "")
        if ended[2]:
            return replace(failure, timeout=float(ended[2]))
        return replace(failure, messages=tuple(said), signal=labelled.get("signal", "unknown"))
    first = first.removeprefix(f"{failure.subject} failed: ")
    return replace(failure, messages=(first, *said), failing_pass=labelled.get("failing pass", ""))


def _mismatch(text: str) -> Mismatch | None:
    if found := _ELEMENTS.fullmatch(text):
        differing, elements, at, actual, expected, tolerance = found.groups()
        difference = Difference.ELEMENTS
        if "inf" in actual + expected:
            difference = Difference.INFINITY
        if ("nan" in actual) != ("nan" in expected):
            difference = Difference.NAN
        index = tuple(map(int, re.findall(r"\d+", at)))
        counts = int(differing), int(elements)
        return Mismatch(difference, actual, expected, *counts, index, tolerance)
    if "elements differ" not in text and (found := _TYPES.fullmatch(text)):
        return Mismatch(Difference(found[1] or "count"), found[2], found[3])
    return None
