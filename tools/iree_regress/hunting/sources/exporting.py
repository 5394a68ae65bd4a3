"""From cases to programs in the torch dialect, through torch.export and IREE's importer.

A decomposition costs several times what a small op adds to a compile, and hardly more for many
ops than for one. So cases are exported side by side in one graph, which is then taken apart.
"""

import re
import textwrap
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from typing import Any

import torch
from iree.compiler.extras.fx_importer import FxImporter

from iree_regress.frontends.exporting import dialect_has, functional, without_metadata_checks
from iree_regress.hunting.prepared import Discard, Reason
from iree_regress.hunting.sources.case import Case
from iree_regress.hunting.sources.expected import departs, values_of
from iree_regress.reference.values import CallValues

Program = Callable[[CallValues], str]
"""Gives the text, once it has seen the exported graph compute these values."""

_MODULE = re.compile(r"module \{\n(.*?)^\}\n(.*)", re.DOTALL | re.MULTILINE)


def exported_alone(case: Case) -> Program:
    """As `add` exports a model. Only this way has updates in place, and bounds on sizes."""

    def program(expected: CallValues) -> str:
        importer = FxImporter()
        exported = functional(_export([case], case.function), importer.module.context)
        _check_replay(exported.module(), case, expected)
        importer.import_program(exported, import_symbolic_shape_expressions=True)
        return _text(importer)

    return program


def exported_jointly(cases: Sequence[Case]) -> dict[Case, Program]:
    """Those that torch cannot export are left out."""
    counts: dict[Case, int] = {}

    def side_by_side(*arguments: Any) -> tuple[Any, ...]:
        results: list[Any] = []
        for case, own in _shares(cases, arguments):
            try:
                returned = case.function(*own)
            except Exception:
                continue
            results += returned
            counts[case] = len(returned)
        return tuple(results)

    try:
        exported = _export(cases, side_by_side) if cases else None
        if not (exported and counts):
            return {}
        exported.graph.eliminate_dead_code()
        exported = without_metadata_checks(exported.run_decompositions(dict(decompositions())))
    except Exception:
        half = len(cases) // 2
        return exported_jointly(cases[:half]) | exported_jointly(cases[half:]) if half else {}
    return dict(_taken_apart(exported, cases, counts))


@cache
def decompositions() -> dict[Any, Any]:
    """A bug is in an op as the user wrote it, so only those that the dialect lacks."""
    importer = FxImporter()
    table = torch.export.default_decompositions().items()
    return {op: rule for op, rule in table if not dialect_has(op, importer.module.context)}


def _export(cases: Sequence[Case], function: Callable[..., Any]) -> Any:
    class Flat(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *arguments: Any) -> Any:
            return function(*arguments)

    arguments = tuple(tensor for case in cases for tensor in case.copies())
    shapes = tuple(
        dict.fromkeys(range(tensor.dim()), torch.export.Dim.AUTO) if case.dynamic else None
        for case in cases
        for tensor in case.arguments
    )
    return torch.export.export(Flat(), arguments, dynamic_shapes=(shapes,) if any(shapes) else None)


def _shares(cases: Sequence[Case], arguments: Sequence[Any]) -> Iterator[tuple[Case, list[Any]]]:
    rest = iter(arguments)
    return ((case, [next(rest) for _ in case.arguments]) for case in cases)


def _taken_apart(
    exported: Any, cases: Sequence[Case], counts: dict[Case, int]
) -> Iterator[tuple[Case, Program]]:
    signature, nodes = exported.graph_signature, {node.name: node for node in exported.graph.nodes}
    lifted = signature.inputs_to_lifted_tensor_constants.items()
    constants = {nodes[name]: exported.constants[key] for name, key in lifted}
    results = iter(map(nodes.get, signature.user_outputs))
    for case, own in _shares(cases, [nodes[name] for name in signature.user_inputs]):
        if case in counts:
            returned = [next(results) for _ in range(counts[case])]
            yield case, partial(_imported_part, case, own, returned, constants)


def _imported_part(
    case: Case,
    arguments: list[Any],
    results: list[Any],
    constants: dict[Any, Any],
    expected: CallValues,
) -> str:
    graph, needed, waiting = torch.fx.Graph(), set(), list(results)
    while waiting:
        if (node := waiting.pop()) not in needed:
            needed.add(node)
            waiting += node.all_input_nodes
    copies = constants | {node: graph.node_copy(node) for node in arguments}
    for node in sorted(needed - copies.keys()):
        copies[node] = graph.node_copy(node, copies.__getitem__)
    graph.output(tuple(copies[node] for node in results))
    _check_replay(torch.fx.Interpreter(torch.nn.Module(), graph=graph).run, case, expected)
    importer = FxImporter()
    importer.import_stateless_graph(graph)
    return _text(importer)


def _check_replay(graph: Callable[..., Any], case: Case, expected: CallValues) -> None:
    if departs(values_of(graph, case.copies()), expected):
        raise Discard(Reason.EXPORT_DIFFERS)


def _text(importer: Any) -> str:
    # An op that the dialect has, but not for such operands. It prints in generic form.
    if not (found := _MODULE.match(str(importer.module))):
        raise Discard(Reason.UNSUPPORTED)
    return textwrap.dedent(found[1]) + found[2]
