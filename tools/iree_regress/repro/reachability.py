"""Conditions that can never hold, and so switch a line off for good."""

import itertools
import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from iree_regress.repro import conditions
from iree_regress.repro.conditions import Context, names_in
from iree_regress.repro.directives import (
    EXPRESSIONS,
    Directive,
    MalformedLine,
    comma_list,
    exclusion,
    families,
)
from iree_regress.system.faults import Fault
from iree_regress.toolchain import releases
from iree_regress.toolchain.targets import FAMILIES, NO_TARGET, Target
from iree_regress.toolchain.versions import Version

_TARGETS = [Target("cpu"), *(Target(name, c) for name, f in FAMILIES.items() for c in f.chips)]
_EXCLUSIVE = ({"system-linux", "system-darwin"}, {"x86_64", "aarch64"})
_NOWHERE = "on any target, chip, IREE version and machine"


def check_reachable(directives: Sequence[Directive], *, plain: bool) -> None:
    """A plain lit test has no target, and its expressions may name features of any lit suite."""
    targets = [NO_TARGET] if plain else _TARGETS
    expressions = [d for d in directives if d.name in EXPRESSIONS and not _has_foreign_name(d)]
    for line in expressions:
        for text in comma_list(line.value):
            everywhere = _contexts([line], _TARGETS)
            if not any(conditions.truths(text, context)[0] for context in everywhere):
                raise MalformedLine(line.line, f"{line.name}: '{text}' cannot hold {_NOWHERE}")
    # `UNSUPPORTED: *` switches a file off on purpose, and the run reports it as skipped.
    gates = [d for d in expressions if d.name != "XFAIL" and (d.conditions or names_in(d.value))]
    gates += [d for d in directives if d.name == "TARGETS" or _names_a_chip(d)]
    gates.sort(key=lambda line: line.line)
    if gates and not any(_admit(gates, context) for context in _contexts(gates, _TARGETS)):
        raise MalformedLine(gates[-1].line, f"by {_listed(gates)}, the file cannot run {_NOWHERE}")
    for line in {(d.name, d.conditions): d for d in directives if d.conditions}.values():
        start = f"{line.name}({', '.join(line.conditions)}): the conditions cannot hold"
        if not any(map(line.applies, _contexts([line], targets))):
            why = "in a plain lit test, which has no target" if plain else _NOWHERE
            raise MalformedLine(line.line, f"{start} {why}")
        if line in gates or line.name == "FLAGS":  # Spare flags switch no check off.
            continue
        contexts = filter(line.applies, _contexts([line, *gates], targets))
        if not any(_admit(gates, context) for context in contexts):
            raise MalformedLine(line.line, f"{start} where the file runs, by {_listed(gates)}")


def _admit(gates: Sequence[Directive], context: Context) -> bool:
    target, only = context.target, families(gates, context)
    if exclusion(gates, context) or (only and target.family not in only):
        return False
    lines = [line.value for line in gates if line.name == "FLAGS" and line.applies(context)]
    with suppress(Fault):  # An unknown chip is reported when the repro is evaluated.
        return target.chip_named_in(shlex.split(" ".join(lines))) in (None, target)
    return True


def _contexts(lines: Sequence[Directive], targets: Sequence[Target]) -> Iterator[Context]:
    """One of each kind that these lines can tell apart."""
    names = {name for line in lines for name in line.conditions}
    names.update(*(names_in(line.value) for line in lines if line.name in EXPRESSIONS))
    bounds = [*filter(None, map(conditions.version_in, names)), *releases.FIRST_WITH.values()]
    keys = {key for bound in bounds for key in _at_and_after(bound)}
    versions = [releases.RELEASES[0], Version.of("a build"), *(Version(key, "") for key in keys)]
    named = sorted(names.intersection(conditions.MACHINE_FEATURES))
    for present in itertools.product((False, True), repeat=len(named)):
        features = frozenset(itertools.compress(named, present))
        if not any(pair <= features for pair in _EXCLUSIVE):
            for target, version in itertools.product(targets, versions):
                if _exists(target, version):
                    yield Context(target, version, features)


def _at_and_after(bound: Version) -> list[tuple[int, ...]]:
    scheme, major, minor, patch = bound.release_key
    if bound.dated:  # No build has the number 0, so `iree==20240410` never holds.
        return [(scheme, major, build, 0) for build in (minor, minor + 1) if build]
    return [(scheme, major, minor, patch), (scheme, major, minor, patch + 1)]


def _exists(target: Target, version: Version) -> bool:
    key = version.release_key
    if target.chip == "gfx940" and key >= releases.FIRST_WITHOUT_GFX940.release_key:
        return False
    firsts = filter(None, map(releases.FIRST_WITH.get, (target.family, target.chip)))
    return all(key >= first.release_key for first in firsts)


def _has_foreign_name(line: Directive) -> bool:
    return not all(map(conditions.is_condition, names_in(line.value)))


def _names_a_chip(line: Directive) -> bool:
    flags = (flag for spellings in releases.CHIP_FLAGS.values() for flag in spellings)
    return line.name == "FLAGS" and not set(re.split(r"[\s=]", line.value)).isdisjoint(flags)


def _listed(lines: Sequence[Directive]) -> str:
    return " and ".join(f"{line.name} on line {line.line}" for line in lines)
