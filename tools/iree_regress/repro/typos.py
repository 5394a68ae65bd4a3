"""Typos and forgotten prefixes, which would silently switch a check off."""

import difflib
import re
from collections.abc import Sequence
from functools import cache

from iree_regress.repro.conditions import check_condition, names_in
from iree_regress.repro.directives import CHECKS, DIRECTIVE, EXPRESSIONS, Directive, MalformedLine

_LOOKALIKE = re.compile(r"\s*//+\s*([A-Za-z][\w-]*)\s*(\([^)]*\)?)?\s*(:?)\s*(.*)")
_AFTER_CODE = re.compile(rf'\s*[^\s/"][^"]*?//\s*({"|".join(CHECKS)})(\([^)]*\))?:')
# For directives that take any text: what tells a value from prose.
_LOOKS_MEANT = {
    "RUN": r"%[sSt{]|%compile|%vmfb|\bFileCheck\b",
    "INPUT": r"%[sS]\b|%python|%compile",
    "ENTRY": r"^@?\w+$",
    "TAGS": r"^[\w-]+(, *[\w-]+)*$",
    "EXPECT": r"^(crash|hang|error|run-error|wrong|check)(:|$)",
}
_CHECK_SUFFIXES = ("", "-NEXT", "-SAME", "-NOT", "-DAG", "-LABEL", "-EMPTY", "-COUNT-N")
_NEVER_PROSE = ("BUG", "EXPECT", "RUN", "LIMIT", "XFAIL")
_FILECHECK_CALL = re.compile(r"\bfilecheck\b((?:[^|;&]|(?<=[<>])&)*)", re.IGNORECASE)
_PATTERNS = ("BUG", "EXPECT")
_CHECK_WORD = (
    r"(?P<prefix>[A-Za-z][\w-]*?)"
    r"(?P<suffix>(?:-(?:NEXT|SAME|NOT|DAG|LABEL|EMPTY|COUNT-\d+))?(?:\{LITERAL\})?)"
)
CHECK_LINE = re.compile(rf"(?<!/)//++\s*+{_CHECK_WORD}:")
_QUOTED_CHECK = re.compile(rf"(?<![\w-]){_CHECK_WORD}(?=:)")


def check_prefixes(directives: Sequence[Directive]) -> set[str]:
    """CHECK, and every other prefix that a RUN line names."""
    return {"CHECK", *prefixes_in(" ".join(d.value for d in directives if d.name == "RUN"))}


def prefixes_in(command: str) -> set[str]:
    lists = re.findall(r"-check-prefix(?:es)?[= ]['\"]?([\w,-]+)", command)
    return {prefix for listed in lists for prefix in listed.split(",") if prefix}


def check_that_checks_are_read(
    comments: Sequence[tuple[int, str]], directives: Sequence[Directive]
) -> None:
    """Each FileCheck reads only its own prefixes, and only in the file that it is given."""
    commands = [d.value for d in directives if d.name in ("RUN", "INPUT")]
    calls = [call for command in commands for call in _FILECHECK_CALL.findall(command)]
    read: set[str] = set()
    for call in calls:
        if re.search(r"[$`]", call):  # Only the shell knows what this one reads.
            return
        arguments = re.sub(r"(?:-input-file[= ]|[<>] *)\S+", "", call)
        if "%s" in arguments or not re.search(r"%[Sp]\b", arguments):
            read |= prefixes_in(call) or {"CHECK"}
    _check_that_patterns_are_not_read(directives, read)
    named = check_prefixes(directives)
    for number, text in comments:
        line = CHECK_LINE.search(text)
        if not line or DIRECTIVE.match(text) or line["prefix"] in read | {"COM"}:
            continue
        prefix, word = line["prefix"], line["prefix"] + line["suffix"]
        # Without a suffix, a word that no RUN line names is prose, such as `NOTE:`.
        has_suffix = calls and line["suffix"] and prefix.isupper()
        looks_meant = prefix.startswith("CHECK-") or has_suffix
        if word in read or not (prefix in named or looks_meant):
            continue
        if not calls:
            raise MalformedLine(number, f"a {word} line, but no RUN line calls FileCheck")
        how = f"FileCheck %s --check-prefix={prefix}"
        raise MalformedLine(
            number, f"FileCheck ignores {word}: no RUN line names it, as in '{how}'"
        )


def _check_that_patterns_are_not_read(directives: Sequence[Directive], read: set[str]) -> None:
    """FileCheck finds its prefix anywhere in a line, also in a pattern that quotes a check."""
    for directive in directives:
        quoted = _QUOTED_CHECK.finditer(directive.value) if directive.name in _PATTERNS else ()
        if word := next((each[0] for each in quoted if each["prefix"] in read), ""):
            raise MalformedLine(
                directive.line,
                f"FileCheck takes this {directive.name} line for a {word} line: "
                f"write {word}{{{{:}}}} in the pattern",
            )


def check_for_typos(
    comments: Sequence[tuple[int, str]], directives: Sequence[Directive], *, plain: bool
) -> None:
    """A plain lit test was written for lit, so less is taken for a typo there."""
    prefixes = check_prefixes(directives)
    has_run = any(directive.name == "RUN" for directive in directives)
    for number, text in comments:
        if (plain and text.lstrip("/ ").startswith("CHECK")) or DIRECTIVE.match(text):
            continue
        if late := _AFTER_CODE.match(text):
            raise MalformedLine(number, f"{late[1]}: a directive needs a line of its own")
        if match := _LOOKALIKE.match(text):
            word, _, colon, value = match.groups()
            if has_run and not plain and (problem := _check_line_typo(match, prefixes)):
                raise MalformedLine(number, problem)
            if any(word == prefix or word.startswith(f"{prefix}-") for prefix in prefixes):
                continue
            if name := _meant(word, bool(colon), value.strip(), plain):
                raise MalformedLine(
                    number,
                    f"'{text.strip()[:60]}' looks like a directive but is none: "
                    f"write '// {name}: ...', or reword the comment",
                )
    if not plain:
        _check_feature_names(directives)


def _check_line_typo(line: re.Match[str], prefixes: set[str]) -> str:
    """FileCheck passes over in silence whatever is not exactly one of its lines."""
    word, conditions, colon, value = line.groups()
    spellings = [f"{prefix}{suffix}" for prefix in sorted(prefixes) for suffix in _CHECK_SUFFIXES]
    kind = re.sub(r"(?<=-COUNT-)\d+$", "N", word)
    if kind in spellings:
        if conditions and colon:
            return f"FileCheck ignores {word}{conditions}: use --check-prefix"
        if line.string.startswith((":", "{LITERAL}:"), line.end(1)):
            return ""
        is_prose = (not colon and word in prefixes - {"CHECK"}) or value.startswith(("line", ","))
        return "" if is_prose else f"FileCheck ignores this line: a colon must follow {word}"
    if not colon:
        return ""
    meant = difflib.get_close_matches(kind.upper(), spellings, 1, 0.8)
    if meant and (word.isupper() or kind.upper().replace("_", "-") in spellings):
        return f"FileCheck ignores {word}: write '// {meant[0]}: ...', or reword the comment"
    return ""


def _meant(word: str, colon: bool, value: str, plain: bool) -> str | None:
    name = word.upper().replace("_", "-")
    if not colon and not word.isupper():
        return None
    if name in _NEVER_PROSE and not plain and (value or word.isupper()):
        return name
    meant = name if name in CHECKS else _nearest(name) if word.isupper() else None
    if not meant or (plain and meant in ("ISSUE", "TAGS", "ENTRY", "INPUT")):
        return None
    if meant in _LOOKS_MEANT:
        return meant if re.search(_LOOKS_MEANT[meant], value) else None
    try:
        if meant in EXPRESSIONS:
            _check_names(value)
        elif value:
            CHECKS[meant](value)
    except ValueError:
        return None
    return meant if value else None


@cache
def _nearest(name: str) -> str | None:
    return next(iter(difflib.get_close_matches(name, CHECKS, 1, 0.8)), None)


def _check_names(expression: str) -> None:
    for name in names_in(expression):
        check_condition(name)


def _check_feature_names(directives: Sequence[Directive]) -> None:
    for directive in directives:
        if directive.name in EXPRESSIONS:
            try:
                _check_names(directive.value)
            except ValueError as error:
                raise MalformedLine(directive.line, f"{directive.name}: {error}") from None
