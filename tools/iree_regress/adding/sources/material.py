"""What a source holds, before any of it is understood."""

import re
from dataclasses import dataclass, field
from datetime import date
from pathlib import Path

from iree_regress.system.safe_text import without_secrets


@dataclass(frozen=True)
class ReportText:
    origin: str
    content: str


@dataclass(frozen=True)
class SourceFile:
    origin: str
    path: Path
    is_own: bool = False
    """The user named this very file, as opposed to one that a report or an archive brought."""


@dataclass
class Material:
    folder: Path
    """Scratch space for what is fetched, unpacked or converted."""
    name: str = ""
    title: str = ""
    issue: str = ""
    day: date | None = None
    """When the reported commit was made, else when the report was filed."""
    texts: list[ReportText] = field(default_factory=list)
    """The report's opening post comes first."""
    programs: list[SourceFile] = field(default_factory=list)
    """Files of textual IR."""
    program_is_given: bool = False
    """The user named the program, so those in the texts do not count."""
    python: list[SourceFile] = field(default_factory=list)
    missing: list[str] = field(default_factory=list)
    """What it points to and could not be had, each with the reason."""
    stored_bytes: int = 0
    text_bytes: int = 0
    _files: int = 0

    def new_file(self, suffix: str = "") -> Path:
        """Numbered, so that no name from a report becomes a path."""
        self._files += 1
        return self.folder / f"{self._files}{suffix}"


def plain_text(text: str) -> str:
    """Without secrets, inline images, and what a terminal or a browser leaves in a text."""
    text = re.sub(r"\x1b\[[\d;]*m|[\u200b\ufeff]", "", text)
    text = without_secrets(re.sub(r"data:image/[\w.+-]{1,20};base64,[\w+/=]*", "", text))
    return text.replace("\r\n", "\n").replace("\N{NO-BREAK SPACE}", " ")
