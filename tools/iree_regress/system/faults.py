"""Faults of the set-up, which are never a verdict on IREE."""

import traceback

from iree_regress.system.safe_text import without_secrets


class Fault(Exception):
    """Wrong use or a broken set-up. The message names the cause and the place."""

    def __str__(self) -> str:
        return without_secrets(super().__str__())


def unexpected(error: Exception) -> Fault:
    """An exception that nothing was written for, as a fault: it is never IREE's."""
    if isinstance(error, OSError):
        place = f"{error.filename}: " if error.filename else ""
        return Fault(f"{place}{error.strerror or error}")
    trace = "".join(traceback.format_exception(error)).rstrip()
    return Fault(f"a defect in iree-regress, not in IREE; please report it:\n{trace}")
