"""The spellings under which IR, C++ and a commit message name one thing."""

import re
from functools import lru_cache

from iree_regress.bisecting.suspects.trace import ops_in

_CLASS = re.compile(r"\b([A-Z]\w+?)(?:Op|Attr)\b")
_WORD = re.compile(r"[A-Z]+(?![a-z])\d*|[A-Za-z][a-z]*\d*")
_ENDING = re.compile(r"(?:ations?|ions?|ings?|ers?|ed|es|e|s)$")
_FILLERS = {
    "an",
    "and",
    "as",
    "by",
    "from",
    "in",
    "is",
    "not",
    "of",
    "on",
    "op",
    "ops",
    "the",
    "to",
}
_SHORT = {"convolut": "conv", "dimens": "dim", "configur": "config", "reduct": "reduc"}


@lru_cache(maxsize=1 << 14)
def op_key(op: str) -> str:
    """The same for `tensor.extract_slice` and the class `ExtractSlice`."""
    return re.sub(r"[._]", "", op.partition(".")[2] or op).lower()


def op_keys(text: str) -> set[str]:
    """Of the ops that IR or C++ names."""
    return set(map(op_key, {*ops_in(text), *_CLASS.findall(text)}))


def words(text: str) -> dict[str, str]:
    """By their stems. A name in camel case or with underscores is several words."""
    found = dict.fromkeys(_WORD.findall(text))
    return {_stem(word): word for word in found if len(word) > 1 and word.lower() not in _FILLERS}


@lru_cache(maxsize=1 << 14)
def _stem(word: str) -> str:
    stem = _ENDING.sub("", word := word.lower())
    stem = re.sub(r"([a-z])\1$", r"\1", stem if len(stem) > 2 else word)
    return _SHORT.get(stem, stem)


def phrases(message: str) -> set[str]:
    """Each run of four plain words. The rest of a message is filled in when it is printed."""
    runs = (run.split() for run in re.findall(r"[a-z][a-z -]+", message.lower()))
    return {" ".join(run[n : n + 4]) for run in runs for n in range(len(run) - 3)}
