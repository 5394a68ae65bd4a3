"""The files that a report points to."""

import re
from dataclasses import dataclass
from urllib.parse import unquote

_URL = re.compile(r"https?://[^\s<>\"'`)\]]+")
_WORTH_HAVING = r"\.(?:mlir|mlirbc|onnx|zip|tar|tgz|gz|xz|bz2|7z)"
_OF_NO_USE = (".png", ".jpg", ".pdf", ".mp4", ".npy", ".vmfb", ".irpa", ".tracy")
_NAMED = re.compile(rf"(?<![\w./\\-])[\w.-]{{1,200}}{_WORTH_HAVING}(?:\.txt)?\b")


@dataclass(frozen=True)
class Link:
    url: str

    @property
    def name(self) -> str:
        return unquote(re.split(r"[?#]", self.url)[0].rstrip("/").rpartition("/")[2])

    @property
    def gist(self) -> str:
        """Its ID, and after a slash the revision if the link names one."""
        found = re.match(
            r"https://gist\.github(?:usercontent)?\.com/(?:[\w-]+/)?([0-9a-f]{5,})\b", self.url
        )
        if not found:
            return ""
        revision = re.match(r"(?:/raw)?(/[0-9a-f]{40})\b", self.url[found.end() :])
        return found[1] + (revision[1] if revision else "")

    @property
    def is_attachment(self) -> bool:
        return bool(re.fullmatch(r"https?://[^/]+/([\w.-]+/){1,2}files/\d+/[^/]+", self.url))


def find_links(text: str) -> list[Link]:
    """Gists, attachments, and other links to IR or an archive."""
    links = (Link(url.rstrip(".,;:")) for url in _URL.findall(text))
    return [
        link
        for link in dict.fromkeys(links)
        if link.gist
        or (link.is_attachment and not link.name.endswith(_OF_NO_USE))
        or re.search(rf"{_WORTH_HAVING}(\.txt)?$", link.name)
    ]


def archives_named(text: str) -> list[str]:
    """A page pasted from a browser keeps an attachment's name, and loses its link."""
    names = dict.fromkeys(_NAMED.findall(_URL.sub("", text)))
    return [name for name in names if not name.endswith((".mlir", ".mlirbc", ".onnx"))]
