"""A reference's tolerance, from how far torch itself is from the same sums in a wider type."""

from pathlib import Path

from iree_regress.frontends.children import ask


def derive_tolerance(reference: Path) -> tuple[float, float] | None:
    """As (rtol, atol); None where the defaults leave room for torch's own error."""
    found = ask("iree_regress.frontends.widening", reference)
    return (found[0], found[1]) if found else None
