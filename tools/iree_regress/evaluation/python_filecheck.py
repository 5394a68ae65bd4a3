"""FileCheck for a machine without LLVM's. It gives LLVM's verdict, or exits 3 and gives none.

It is started as a script for each RUN line, so it imports nothing of this package.
"""

import argparse
import itertools
import os
import re
import shlex
import string
import sys
from collections.abc import Iterator
from pathlib import Path

NO_VERDICT = 3

_SUFFIX = re.compile(
    r"(?:(?P<dash>[-_])(?P<kind>NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-(?P<count>0*[1-9]\d*)))?"
    r"(?P<literal>\{ *LITERAL *(?:, *LITERAL *)*\})?:"
    r"|(?P<bad>[-_](?:COUNT-|(?:DAG|NEXT|SAME|EMPTY)-NOT:|NOT-(?:DAG|NEXT|SAME|EMPTY):))"
)
_BRACKET = r"\[\^?+\]?+(?:\[:[a-z]+:\]|(?!\[[:.=])[^\]])*+\]"
_PIECE = re.compile(
    r"\{\{(?P<regex>.*?)\}\}"
    r"|\[\[(?P<name>\$?[A-Za-z_]\w*)(?::(?P<definition>.*))?"
    r"|(?P<text>\[(?=\[\[)|(?:(?!\{\{|\[\[).)+)",
    re.ASCII,
)
_NUMBER = re.compile(
    r"\[\[#(?:(?P<name>[A-Za-z_]\w*)(?:(?P<defined>:)|(?P<offset>[-+](?:0|[1-9]\d{0,8})))?)?\]\]",
    re.A,
)
_REGEX_TOKEN = re.compile(
    rf"(?P<repeat>[*+?]|\{{\d\d?(?:,\d?\d?)?\}})|(?P<bracket>{_BRACKET})|(?P<operator>[.()|^$])"
    r"|\\(?P<escaped>[^\dg])|(?P<other>[^\\\[{]|\{(?!\d))"
)
_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "blank": r" \t",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": re.escape(string.punctuation),
    "space": r" \t-\r",
    "upper": "A-Z",
    "xdigit": "0-9A-Fa-f",
}

Span = tuple[int, int]


class Failed(Exception):
    """LLVM's FileCheck fails here too. The arguments are the exit status and the message."""


def posix_regex(regex: str) -> str:
    """In Python's syntax. In POSIX, a backslash makes any letter literal, so `\\d` is a `d`."""
    tokens = list(_REGEX_TOKEN.finditer(regex))
    shape = "".join(t["operator"] or ("*" if t["repeat"] else "a") for t in tokens)
    depths = list(itertools.accumulate((c == "(") - (c == ")") for c in f"a{shape}"))
    # A repeat of nothing or of a repeat, an empty alternative, or an anchor in mid-pattern.
    is_odd = re.search(r"[(|^$*]\*|[(|][|)]|[^(|]\^|\$[^|)]", f"({shape})")
    if is_odd or min(depths) or depths[-1] or "".join(t[0] for t in tokens) != regex:
        raise NotImplementedError(f"the regular expression '{regex}'")
    parts = (
        t["repeat"]
        or t["operator"]
        or (_character_set(t[0]) if t["bracket"] else re.escape(t["escaped"] or t["other"]))
        for t in tokens
    )
    return f"(?:{''.join(parts)})"


def _character_set(bracket: str) -> str:
    negated = bracket[1] == "^"
    members = ""
    items = re.findall(r"\[:(\w+):\]|(.)(?:-(.))?", bracket[1 + negated : -1])
    for index, (name, first, last) in enumerate(items):
        stray_dash = first == "-" and (last or 0 < index < len(items) - 1)
        odd_range = last and (last == "[" or first == "]" or not (first + last).isascii())
        if stray_dash or odd_range or (name and name not in _CLASSES):
            raise NotImplementedError(f"the character set '{bracket}'")
        members += _CLASSES[name] if name else "-".join(map(re.escape, first + last))
    return rf"[^\n{members}]" if negated else f"[{members}]"


class CheckLine:
    def __init__(self, place: str, suffix: re.Match[str], text: str, padding: str | None) -> None:
        """`padding` is what may surround a match that has to fill its line."""
        self.place, self.name = place, suffix.string[suffix.pos : suffix.end()]
        self.kind, self.count = suffix["kind"] or "", int(suffix["count"] or 1)
        if suffix["bad"] or suffix["dash"] == "_":
            raise Failed(2, f"{place}{self.name} is not a valid directive")
        if bool(text) == (self.kind == "EMPTY"):
            raise self.error(f"found {'non-empty' if text else 'empty'} check string", 2)
        # Each piece is a regular expression, a variable's name, or both for a definition.
        self.pieces: list[tuple[str | None, str]] = [(re.escape(text) or r"\n$", "")]
        if text and not suffix["literal"]:
            self.pieces = list(self._parse(text))
            if padding is not None and self.kind != "NOT":
                self.pieces = [(f"^{padding}", ""), *self.pieces, (f"{padding}$", "")]
        self.is_fixed = bool(suffix["literal"]) or not re.search(r"\{\{|\[\[", text)
        self.has_choices = bool(re.search(r"\||\)[*+?{]", text))
        if self.kind == "LABEL" and any(name for _, name in self.pieces):
            raise self.error("found a label with a variable definition or use", 2)

    def error(self, message: str, status: int = 1) -> Failed:
        return Failed(status, f"{self.place}{self.name} {message}")

    def _parse(self, text: str) -> Iterator[tuple[str | None, str]]:
        while text:
            piece = _PIECE.match(text)
            if number := _NUMBER.match(text):
                is_use = number["name"] and not number["defined"]
                name = f"#{number['name']} {number['offset'] or 0}" if number["name"] else ""
                if self.kind == "LABEL":
                    raise NotImplementedError("a number in a label")
                yield (None, name) if is_use else ("[0-9]+", name.partition(" ")[0])
                text = text[number.end() :]
            elif piece and not piece["name"]:
                yield re.escape(piece["text"]) if piece["text"] else posix_regex(piece["regex"]), ""
                text = text[piece.end() :]
            elif piece and text.startswith("]]", piece.end("name")):
                yield None, piece["name"]
                text = text[piece.end("name") + 2 :]
            elif piece and (regex := _up_to_closing_brackets(piece["definition"] or "")):
                yield posix_regex(regex), piece["name"]
                text = text[piece.start("definition") + len(regex) + 2 :]
            else:
                raise NotImplementedError(f"the pattern '{text[:40]}'")

    def search(self, text: memoryview, span: Span, variables: dict[str, str]) -> Span | None:
        """The leftmost match, and of those the longest, as POSIX has it."""
        parts: list[str] = []
        groups: dict[str, str] = {}
        for index, (regex, name) in enumerate(self.pieces):
            if regex is not None:
                parts.append(f"(?P<g{index}>{regex})" if name else regex)
                groups |= {name: f"g{index}"} if name else {}
            elif name[0] == "#":
                parts.append(self._number(name, variables, groups))
            elif name in groups:
                parts.append(f"(?P={groups[name]})")
            elif name in variables:
                parts.append(re.escape(variables[name]))
            else:
                raise self.error(f"undefined variable: {name}")
        region = text[span[0] : span[1]]
        if not (match := _compile(parts).search(region)):
            return None
        start = match.start()
        while not self.is_fixed and (
            longer := _compile([*parts, _past(match.end())]).match(region, start)
        ):
            match = longer
        # Among alternatives Python takes the first that fits, and POSIX the longest.
        for group in groups.values() if self.has_choices else ():
            for side, position in enumerate(match.span(group)):
                at = int(group[1:]) + side
                elsewhere = f"(?:{_past(position)}|(?!{_past(position - 1)}))"
                other = [*parts[:at], elsewhere, *parts[at:], _past(match.end() - 1)]
                if _compile(other).match(region, start):
                    raise NotImplementedError("a variable that can be matched in two ways")
        variables |= {name: bytes(match[g]).decode("latin-1") for name, g in groups.items()}
        return span[0] + start + (self.kind == "EMPTY"), span[0] + match.end()

    def _number(self, use: str, values: dict[str, str], own: dict[str, str]) -> str:
        name, offset = use.split()
        if name in own or len(values.get(name, "")) > 18:
            raise NotImplementedError(f"this use of the number {name[1:]}")
        if name not in values or (value := int(values[name]) + int(offset)) < 0:
            raise self.error(f"no value for the number {name[1:]}")
        return str(value)

    def find(self, text: memoryview, span: Span, variables: dict[str, str]) -> Span:
        if not (found := self.search(text, span, variables)):
            raise self.error("expected string not found in input")
        return found


def _compile(parts: list[str]) -> re.Pattern[bytes]:
    return re.compile("".join(parts).encode("latin-1"), re.MULTILINE)


def _past(position: int) -> str:
    return f"(?<=(?s:.){{{position + 1}}})"


def _up_to_closing_brackets(text: str) -> str:
    depth = 0
    for token in re.finditer(r"\\.|[\[\]]", text):
        if not depth and token[0] == "]":
            return text[: token.start()] if text.startswith("]]", token.start()) else ""
        depth += (token[0] == "[") - (token[0] == "]")
    return ""


def read_checks(options: argparse.Namespace) -> list[CheckLine]:
    prefixes = ",".join(options.check_prefixes or ["CHECK"]).split(",")
    comments = ",".join(options.comment_prefixes or ["COM,RUN"]).split(",")
    every = sorted([*prefixes, *comments], key=len, reverse=True)
    if len(set(every)) < len(every) or not all(re.fullmatch(r"[\w-]+", p, re.A) for p in every):
        raise Failed(2, "error: supplied prefixes must be unique words")
    starts = re.compile(rf"(?<![\w-])(?:{'|'.join(every)})", re.ASCII)
    padding = ("" if options.strict_whitespace else " *") if options.match_full_lines else None
    text = _canonical(Path(options.check_file).read_bytes(), options).decode("latin-1")
    checks: list[CheckLine] = []
    unused = set(prefixes)
    for number, whole in enumerate(text.split("\n"), 1):
        for line in whole.split("\r"):
            for prefix in starts.finditer(line):
                suffix = _SUFFIX.match(line, prefix.end())
                if suffix and prefix[0] in prefixes:
                    place = f"{options.check_file}:{number}:{suffix.end() + 1}: error: {prefix[0]}"
                    pattern = line[suffix.end() :].strip("" if padding == "" else " \t")
                    checks.append(CheckLine(place, suffix, pattern, padding))
                    unused.discard(prefix[0])
                if suffix and (prefix[0] in prefixes or suffix[0] == ":"):
                    break
    first = next((check for check in checks if check.kind not in ("DAG", "NOT")), None)
    if first and first.kind in ("NEXT", "SAME", "EMPTY"):
        raise first.error("found without a previous CHECK line", 2)
    names = {name.partition(" ")[0] for check in checks for _, name in check.pieces}
    if any(f"#{name}" in names for name in {*names, *(d.partition("=")[0] for d in options.D)}):
        raise NotImplementedError("a number and a string of one name")
    if unused:
        raise Failed(2, f"error: no check strings found with prefix '{min(unused)}:'")
    return checks


def _canonical(content: bytes, options: argparse.Namespace) -> bytes:
    content = content.replace(b"\r\n", b"\n")
    return content if options.strict_whitespace else re.sub(rb"[ \t]+", b" ", content)


def check_input(checks: list[CheckLine], text: memoryview, options: argparse.Namespace) -> None:
    """Each label is found first, and ends the block of the input in which the lines above match."""
    variables = dict(os.fsencode(each).decode("latin-1").split("=", 1) for each in options.D)
    start = first = 0
    for index, label in enumerate([*checks, None]):
        if label and label.kind != "LABEL":
            continue
        end = label.find(text, (start, len(text)), {})[1] if label else len(text)
        _check_block(checks[first : index + 1], text, (start, end), variables)
        start, first = end, index + 1
        if options.enable_var_scope:
            variables = {name: value for name, value in variables.items() if name[0] == "$"}


def _check_block(
    checks: list[CheckLine], text: memoryview, block: Span, variables: dict[str, str]
) -> None:
    position, end = block
    forbidden: list[CheckLine] = []

    def check_gap(gap: Span) -> None:
        for check in forbidden:
            if check.search(text, gap, variables):
                raise check.error("excluded string found in input")
        forbidden.clear()

    for _, run in itertools.groupby(checks, lambda check: check.kind == "DAG" or check):
        check, *others = run
        if check.kind == "NOT":
            forbidden.append(check)
            continue
        spans: list[Span] = []
        if check.kind == "DAG":
            for each in (check, *others):
                found = each.find(text, (position, end), variables)
                for taken in spans:
                    if taken[0] < found[1] and found[0] < taken[1]:
                        found = each.find(text, (taken[1], end), variables)
                spans = sorted([*spans, found])
        else:
            for _ in range(check.count):
                spans.append(
                    check.find(text, (spans[-1][1] if spans else position, end), variables)
                )
        wanted = {"NEXT": 1, "EMPTY": 1, "SAME": 0}.get(check.kind)
        gap = (position, spans[0][0])
        if wanted is not None and wanted != len(re.findall(rb"\r\n?|\n\r?", text[slice(*gap)])):
            where = "line after" if wanted else "same line as"
            raise check.error(f"is not on the {where} the previous match")
        check_gap(gap)
        position = spans[-1][1]
    check_gap((position, end))


def _options(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser(allow_abbrev=False, add_help=False, exit_on_error=False)
    parser.add_argument("check_file")
    parser.add_argument("-D", action="append", default=[])
    parser.add_argument("--input-file", default="-")
    parser.add_argument("--dump-input", choices=["always", "fail", "never"])
    parser.add_argument("--check-prefixes", "--check-prefix", action="append")
    parser.add_argument("--comment-prefixes", action="append")
    for switch in ("allow-empty", "enable-var-scope", "match-full-lines", "strict-whitespace"):
        parser.add_argument(f"--{switch}", action="store_true")
    options, unknown = parser.parse_known_args([re.sub("^-(?=[a-z])", "--", a) for a in arguments])
    unknown += [f"-D{each}" for each in options.D if not re.match(r"\$?[A-Za-z_]\w*=", each)]
    if unknown:
        raise NotImplementedError(f"the option {unknown[0]}")
    return options


def main(arguments: list[str]) -> int:
    try:
        options = _options([*shlex.split(os.environ.get("FILECHECK_OPTS", "")), *arguments])
        checks = read_checks(options)
        name = options.input_file
        content = sys.stdin.buffer.read() if name == "-" else Path(name).read_bytes()
        if not content and not options.allow_empty:
            raise Failed(2, f"FileCheck error: '{'<stdin>' if name == '-' else name}' is empty.")
        check_input(checks, memoryview(_canonical(content, options)), options)
    except Failed as failed:
        status, message = failed.args
    except OSError as error:
        status, message = 2, f"Could not open '{error.filename}': {error.strerror}"
    except Exception as error:  # Under `not`, a traceback's status would pass for a verdict.
        status, message = NO_VERDICT, str(error) or repr(error)
    else:
        return 0
    print(message, file=sys.stderr)
    return int(status)


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
