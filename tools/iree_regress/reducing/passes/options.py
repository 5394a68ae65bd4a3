"""Dropping flags and attributes."""

from collections.abc import Collection, Iterator
from dataclasses import replace
from functools import partial

from iree_regress.mlir.ir import Op, rewrite
from iree_regress.reducing.candidate import Candidate
from iree_regress.reducing.passes.attempts import Attempt, chunks

# Beside these, an op can do without the attributes that a dialect's name prefixes.
_OPTIONAL = (
    "arg_attrs",
    "res_attrs",
    "lowering_config",
    "translation_info",
    "compilation_info",
    "inlining_policy",
    "precision_config",
    "fastmath",
    "overflowFlags",
    "doc",
)


def drop_flags(candidate: Candidate) -> Iterator[Attempt]:
    def without(flags: Collection[str]) -> Candidate:
        return replace(candidate, header=candidate.header.without_flags(flags))

    for flags in chunks(candidate.header.flags):
        yield Attempt(flags, partial(without, flags))


def drop_attributes(candidate: Candidate) -> Iterator[Attempt]:
    module = candidate.module

    def without(dropped: Collection[tuple[int, str]]) -> Candidate:
        def bare(op: Op) -> Op:
            for name in op.entries:
                op = op.with_entry(name, None) if (op.id, name) in dropped else op
            return op

        return candidate.edited(bare(rewrite(module, lambda op: [bare(op)])))

    optional = [
        (op.id, name)
        for op in module.walk()
        for name in op.entries
        if "." in name or name in _OPTIONAL or op is module
    ]
    for dropped in chunks(optional):
        yield Attempt(dropped, partial(without, dropped))
