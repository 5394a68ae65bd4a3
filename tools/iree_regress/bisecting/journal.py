"""The probes of an unfinished search, so that it goes on where it stopped.

The result cache holds neither builds nor hangs, and those are the probes that take long.
"""

import json
import shutil
from contextlib import suppress
from pathlib import Path

from iree_regress.bisecting.findings import Point
from iree_regress.bisecting.verdict import Verdict
from iree_regress.records.result_json import result_from_json, result_to_json
from iree_regress.system.files import digest_of, write_atomically
from iree_regress.system.settings import cache_folder


class Journal:
    def __init__(self, search: str, *, resume: bool) -> None:
        self._folder = cache_folder() / "bisections" / search
        if not resume:
            self.discard()

    def recall(self, key: object) -> Point | None:
        with suppress(OSError, ValueError, KeyError, TypeError):
            name, verdict, reason, result, commit = json.loads(self._path(key).read_bytes())
            return Point(
                name, Verdict(verdict), reason, result and result_from_json(result), commit
            )
        return None

    def remember(self, key: object, point: Point) -> None:
        result = point.result and result_to_json(point.result)
        entry = [point.name, point.verdict, point.reason, result, point.commit]
        with suppress(OSError):  # A journal that cannot be written only costs time.
            write_atomically(self._path(key), json.dumps(entry))

    def discard(self) -> None:
        shutil.rmtree(self._folder, ignore_errors=True)

    def _path(self, key: object) -> Path:
        return self._folder / f"{digest_of(key)}.json"
