"""What every pass takes and gives."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from typing import TypeVar

from iree_regress.reducing.candidate import Candidate

Item = TypeVar("Item")


@dataclass(frozen=True)
class Attempt:
    key: Hashable
    """Names the edit, so that one that failed is not repeated after each success of its pass."""
    build: Callable[[], Candidate | None]


Pass = Callable[[Candidate], Iterator[Attempt]]


def chunks(items: Sequence[Item]) -> Iterator[frozenset[Item]]:
    """All of them, then halves, quarters and so on, down to each by itself."""
    size = 1 << (len(items) - 1).bit_length()
    every = (
        frozenset(items[start : start + (size >> level)])
        for level in range(size.bit_length())
        for start in range(0, len(items), size >> level)
    )
    return iter(dict.fromkeys(every))
