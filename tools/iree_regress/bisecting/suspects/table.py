"""Suspects as Markdown, for a bisection's report and a night's."""

import re
from collections.abc import Sequence

from iree_regress.records.rows import GUESSES, Suspect
from iree_regress.system.markdown import capped_table, code, text

_COMMITS = "https://github.com/iree-org/iree/commit"


def suspect_blocks(suspects: Sequence[Suspect]) -> list[str]:
    """An owner is in a code span, so that a pasted guess notifies nobody."""
    rows = [
        [f"{_commit(s.commit)} {code(s.subject)}", code(s.why), " ".join(map(code, s.owners))]
        for s in suspects
    ]
    return [GUESSES, capped_table(("Suspect", "Why", "Owners"), rows)] if rows else []


def _commit(sha: str) -> str:
    """A result file is not trusted to name a link."""
    return f"[{sha[:12]}]({_COMMITS}/{sha})" if re.fullmatch(r"[0-9a-f]+", sha) else text(sha)
