"""Markdown in which foreign text stays text."""

import html
import re
from collections.abc import Iterable, Sequence

LIST_LIMIT = 30
_SPAN_LIMIT = 300
LINE_LIMIT = 2000


def text(words: str) -> str:
    """For a line of prose or a table's cell."""
    escaped = html.escape(" ".join(words.split()), quote=False)
    # An underscore within a word is never emphasis.
    return re.sub(r"[\\`*|~\[\]$]|\b_|_\b", r"\\\g<0>", escaped)


def code(words: str) -> str:
    """A code span, for a line of prose or a table's cell."""
    words = _shortened(" ".join(words.split()), _SPAN_LIMIT)
    if words and not re.search(r"[`|<\\]", words):
        return f"`{words}`"
    escaped = html.escape(words, quote=False)
    escaped = re.sub(r"[`|\\*_~\[\]!$]", lambda found: f"&#{ord(found[0])};", escaped)
    return f"<code>{escaped}</code>"


def link(url: str) -> str:
    is_plain = re.fullmatch(r"https?://[\w.~:/?#@!$&+,;=%-]+", url, re.ASCII)
    return f"<{url}>" if is_plain else code(url)


def block(lines: Iterable[str], language: str = "text") -> str:
    body = "\n".join(_shortened(line, LINE_LIMIT) for line in lines)
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", body))])
    return f"{fence}{language}\n{body}\n{fence}"


def bullets(items: Iterable[str]) -> str:
    """The items are Markdown already, as are the cells of `table` and the parts of `folded`."""
    return "\n".join(f"- {item}" for item in items)


def table(heads: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (heads, ["---"] * len(heads), *rows))


def capped_table(heads: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    return table(heads, [*rows[:LIST_LIMIT], *([line] for line in _remainder(len(rows)))])


def capped(lines: Sequence[str]) -> list[str]:
    return [*lines[:LIST_LIMIT], *_remainder(len(lines))]


def folded(summary: str, body: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{body}\n\n</details>"


def _remainder(count: int) -> list[str]:
    return [f"and {count - LIST_LIMIT} more"] if count > LIST_LIMIT else []


def _shortened(words: str, limit: int) -> str:
    return words if len(words) <= limit else f"{words[:limit]}…"
