"""golden/NAME.npz: a reference's values, kept so that a run needs no torch."""

import ast
import importlib.util
import os
from dataclasses import replace
from pathlib import Path

from iree_regress.reference.settings import syntax_of
from iree_regress.reference.values import Values
from iree_regress.repro.digests import essence, reference_digest
from iree_regress.repro.repro import Repro
from iree_regress.system import watching
from iree_regress.system.reads import Reads, state_now

SIZE_LIMIT = 256_000
_PURE_MODULES = {"torch", "numpy", "ml_dtypes", "math", "itertools", "functools", "operator"}
# The working folder is a temporary one, so these are the ways to come by a file's name or text.
_FILE_WORDS = {"__file__", "__import__", "open", "exec", "eval", "load", "fromfile", "from_file"}
_FILE_WORDS |= {"loadtxt", "genfromtxt", "memmap"}


def stored_values(repro: Repro, reference: Path) -> Values | None:
    """None where golden/ has none, or the reference or something that it read has changed."""
    golden = repro.golden(".npz")
    if not golden or not golden.is_file():
        return None
    reads = Reads.of_paths([golden, reference])
    values = Values.read(golden)
    for key, state in (values.files or {}).items():
        kind, _, name = key.partition(":")
        here = key if kind == watching.ENVIRONMENT else f"{kind}:{_folder(reference) / name}"
        reads.states[here] = state_now(here)
        if _lasting_state(here, reads.states[here]) != state:
            return None
    return replace(values, reads=reads) if values.reference == reference_digest(reference) else None


def stored_form(repro: Repro, reference: Path, values: Values) -> bytes | None:
    """None for live values that are too large to commit, or that a clone could not check."""
    assert repro.corpus
    if values.reads.unknown:
        return None
    files, corpus = {}, repro.corpus.resolve()
    for key, state in sorted(values.reads.states.items()):
        kind, _, name = key.partition(":")
        if kind == watching.ENVIRONMENT:
            files[key] = state
        elif (
            name in watching.package_folders() or Path(name) == _folder(reference) / reference.name
        ):
            continue
        elif (is_file := state not in (watching.ABSENT, watching.FOLDER)) or (
            corpus / "repros" in Path(name).parents
        ):
            if is_file and not Path(name).is_relative_to(corpus):
                return None
            relative = os.path.relpath(name, _folder(reference))
            files[f"{kind}:{relative}"] = _lasting_state(key, state)
    data = replace(values, files=files).to_bytes()
    return data if len(data) <= SIZE_LIMIT else None


def may_be_stale(values: Values, reference: Path) -> bool:
    """For values with no list of what was read: the reference may read more than its own text,
    and it can be run here to find out."""
    if values.files is not None or not (tree := syntax_of(reference)):
        return False
    modules, words = set(), set()
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            modules |= {alias.name.partition(".")[0] for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and node.module:
            modules.add(node.module.partition(".")[0])
        words |= {getattr(node, field, "") for field in ("id", "attr", "name")}

    def is_here(module: str) -> bool:
        places = (reference.parent / module, reference.parent / "Inputs" / module)
        local = any(place.is_dir() or place.with_suffix(".py").exists() for place in places)
        return local or bool(importlib.util.find_spec(module))

    return bool(modules - _PURE_MODULES or words & _FILE_WORDS) and all(map(is_here, modules))


def _folder(reference: Path) -> Path:
    return reference.parent.resolve()


def _lasting_state(key: str, state: str) -> str:
    """As in a record's digest, a helper's comments and line ends do not count."""
    kind, _, name = key.partition(":")
    is_code = kind != watching.LISTED and name.endswith(".py") and os.path.isfile(name)
    return essence(Path(name)) if is_code else state
