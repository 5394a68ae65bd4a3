"""All of lint's rules that need no compile."""

from collections.abc import Sequence
from pathlib import Path

from iree_regress.linting import corpus
from iree_regress.linting.corpus import Problem
from iree_regress.linting.records import record_problems
from iree_regress.linting.references import reference_problems
from iree_regress.records.record import Record, check_reference_is_there, load_record
from iree_regress.repro.corpus import find_repros, load_all
from iree_regress.repro.digests import files_used
from iree_regress.repro.repro import Repro
from iree_regress.repro.respellings import FILE_NAME, load_respellings
from iree_regress.running.suites import load_suite
from iree_regress.system.faults import Fault


def lint(repros: Sequence[Repro], *, whole: bool = True, use_cache: bool = True) -> list[Problem]:
    """With `whole`, the files of their corpus that belong to no repro are looked at too."""
    problems = list(reference_problems(repros, use_cache=use_cache))
    for root in {repro.corpus for repro in repros if repro.corpus}:
        try:
            load_respellings(root)
        except Fault as fault:  # Once, and not for each repro.
            problems.append((root / FILE_NAME, str(fault).removeprefix(f"{root / FILE_NAME}: ")))
            continue
        # A guard's backing, or a twin, may lie outside the repros that were named.
        everyone, malformed = load_all(find_repros([root]))
        named = {repro.path for repro in repros}
        problems += [problem for problem in _repro_problems(everyone, named) if problem[0] in named]
        if whole:
            problems += [*corpus.orphans(root), *_suite_problems(root)]
        if whole and not malformed:
            used = {path for repro in everyone for path in files_used(repro)}
            problems += corpus.unused_references(root, used)
    return problems


def _repro_problems(repros: Sequence[Repro], named: set[Path]) -> list[Problem]:
    problems, records = [], {}
    for repro in repros:
        try:
            records[repro.path] = load_record(repro)
            check_reference_is_there(repro, records[repro.path])
            if repro.path in named:
                problems += [(repro.path, t) for t in record_problems(repro, records[repro.path])]
        except Fault as fault:
            records[repro.path] = Record()
            problems.append((repro.path, str(fault)))
    return [*problems, *corpus.unbacked_guards(repros, records), *corpus.twins(repros)]


def _suite_problems(root: Path) -> list[Problem]:
    problems = []
    for path in sorted((root / "suites").glob("*.toml")):
        try:
            for lane in load_suite(str(path)).lanes:
                find_repros(lane.paths, root, anchored=True)
        except Fault as fault:
            problems.append((path, str(fault).removeprefix(f"{path}: ")))
    return problems
