"""How a report calls its module: the function, the inputs and the right answer."""

import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from iree_regress.adding.report.commands import command_lines
from iree_regress.adding.report.programs import FENCED
from iree_regress.adding.report.python_calls import calls_with_arrays
from iree_regress.adding.sources.material import ReportText

_RUNNERS = ("iree-run-module", "iree-benchmark-module", "iree-run-mlir")
_MOST_ANSWERS = 20
_LONGEST_ANSWER = 10_000
_NUMBER = r"(?i:[-+]?+(?:(?:\d++\.?+\d*+|\.\d++)(?:e[-+]?\d{1,3})?+|nan|inf)|true|false)"
_TYPE = r"((?:\d{1,9}x){0,12})((?:[su]?i|b?f)\d\d?)"
_ANSWER_FOLLOWS = re.compile(
    r"(?i)\b(?:(?:expected|correct|right|golden)(?: (?:output|result|value|answer|behaviou?r)s?)?"
    r"(?: (?:should be|would be|is|are|was))?|should (?:be|give|return|produce|output|print)"
    r"|instead of)\b"
)
# What may stand between such words and the numbers.
_FILLER = re.compile(
    r"(?:[\s:=*#]++|```\w*+\n|`|\([^()\n]{0,60}\)|EXEC @[\w$.-]++|result\[\d++\]|hal\.buffer_view"
    r"|(?:torch\.)?tensor\(|(?:np\.)?array\()*+"
)
_TYPED_ANSWER = re.compile(rf"{_TYPE}=[^\n`\"']*+")
_LONE_NUMBER = re.compile(rf"{_NUMBER}(?=[`*]*+(?:[.,;)]?(?:\n|$)|[.,;)]\s| (?:but|instead)\b))")


@dataclass(frozen=True)
class StatedValue:
    numbers: tuple[str, ...]
    """Row by row. With a shape, one number stands for every element."""
    shape: tuple[int, ...] | None = None
    element: str = ""

    def __str__(self) -> str:
        """As iree-run-module takes it."""
        numbers = " ".join(self.numbers)
        if self.shape is None:
            return numbers
        return f"{''.join(f'{size}x' for size in self.shape)}{self.element or '?'}={numbers}"


@dataclass(frozen=True)
class ReportedCall:
    function: str = ""
    inputs: tuple[StatedValue, ...] = ()
    expected: tuple[StatedValue, ...] = ()
    device: str = "local-task"
    unread: tuple[str, ...] = ()
    """Inputs that are in a file, or that cannot be read."""


def find_calls(texts: Sequence[ReportText]) -> list[ReportedCall]:
    lines = (line for text in texts for line in command_lines(text.content))
    calls = [_call(words) for tool, words in lines if tool in _RUNNERS]
    for code in (code for text in texts for code in FENCED.findall(text.content)):
        for function, arrays in calls_with_arrays(code):
            inputs = (StatedValue(tuple(map(str, numbers)), shape) for numbers, shape in arrays)
            calls.append(ReportedCall(function, tuple(inputs)))
    return list(dict.fromkeys(calls))


def find_answers(texts: Sequence[ReportText]) -> list[tuple[StatedValue, ...]]:
    """What follows words such as "the result should be": for each time, a value for each result."""
    places = ((t.content, m.end()) for t in texts for m in _ANSWER_FOLLOWS.finditer(t.content))
    answers = (
        tuple(_values_at(text[start : start + _LONGEST_ANSWER]))
        for text, start in itertools.islice(places, _MOST_ANSWERS)
    )
    return list(filter(None, answers))


def parse_value(text: str) -> StatedValue | None:
    """`2x2xf32=[1 2][3 4]`, `4xi8` for zeros, or numbers with no type."""
    typed = re.fullmatch(rf"(?s)&?{_TYPE}(?:=(.*))?", text.strip())
    words = re.findall(r"[^\s,\[\]]+", (typed[3] or "0") if typed else text)
    if not words or not all(re.fullmatch(_NUMBER, word, re.ASCII) for word in words):
        return None
    numbers = tuple({"true": "1", "false": "0"}.get(w.lower(), w.lower()) for w in words)
    if not typed:
        return StatedValue(numbers)
    return StatedValue(numbers, tuple(map(int, typed[1].split("x")[:-1])), typed[2])


def _call(words: Sequence[str]) -> ReportedCall:
    def given(*names: str) -> list[str]:
        pairs = (word.lstrip("-").partition("=") for word in words if word.startswith("-"))
        return [value.strip("\"'") for name, _, value in pairs if name.replace("-", "_") in names]

    function = "".join(given("function", "entry_function")[-1:])
    inputs = {
        n: (text, parse_value(text)) for n, text in enumerate(given("input", "function_input"))
    }
    expected = list(map(parse_value, given("expected_output")))
    return ReportedCall(
        function if re.fullmatch(r"[\w$.-]+", function, re.ASCII) else "",
        tuple(value for _, value in inputs.values() if value),
        tuple(filter(None, expected)) if all(expected) else (),
        "local-sync" if given("device")[:1] == ["local-sync"] else "local-task",
        tuple(text for text, value in inputs.values() if not value),
    )


def _values_at(text: str) -> Iterator[StatedValue]:
    at = 0
    while True:
        filler = _FILLER.match(text, at)
        assert filler
        if at and "result[" not in filler[0]:
            return
        start = filler.end()
        if text.startswith("[", start):
            at = _end_of_list(text, start)
        elif found := _TYPED_ANSWER.match(text, start) or _LONE_NUMBER.match(text, start):
            at = found.end()
        else:
            return
        if not (value := parse_value(text[start:at].rstrip(". "))):
            return
        yield value


def _end_of_list(text: str, start: int) -> int:
    """IREE prints rows with no brackets around them all, as in `[1 2][3 4]`."""
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] == "[") - (text[at] == "]")
        if not depth and not text.startswith("[", at + 1):
            return at + 1
    return start
