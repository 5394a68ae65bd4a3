"""Exporting a model through torch.export and a frontend. This runs in the torch child.

The frontend is imported late, since the model's PACKAGES may bring it.
"""

import difflib
import fnmatch
import re
from inspect import Parameter
from pathlib import Path
from typing import Any

import msgspec
import torch
from torch._decomp import decomposition_table

from iree_regress.frontends.exported_program import ExportedEntry, ExportedModel
from iree_regress.frontends.source_lines import SourceLines
from iree_regress.reference.torch_child import load_reference

_SETTINGS = ("DYNAMIC_SHAPES", "PLACEMENT", "PARAMETER_FILE")
# Only to tell a graph that computes something else from one that rounds in another way.
_ROUGHLY = {"rtol": 2e-2, "atol": 2e-2, "equal_nan": True, "check_stride": False}


def export(reference: Path, output: Path) -> None:
    wrapper = load_reference(reference)
    defined, state, calls = wrapper["DEFINED"], wrapper["STATE"], wrapper["model_calls"]()
    _check_settings(defined)
    generator_state = torch.get_rng_state()
    expected = _outputs(state, calls, lambda call, tensors: call.run(tensors))
    if not torch.equal(generator_state, torch.get_rng_state()):
        raise ValueError("it draws random numbers, which no run can match; eval() ends dropout")
    shapes = defined.get("DYNAMIC_SHAPES", defined.get("dynamic_shapes"))
    shapes = (shapes() if callable(shapes) else shapes) or {}
    alike = {call.entry: [each for each in calls if each.entry == call.entry] for call in calls}
    if not wrapper["HAS_CALLS"]:
        shapes = {"main": shapes}
    elif not isinstance(shapes, dict) or shapes.keys() - alike.keys():
        raise ValueError(f"with calls(), DYNAMIC_SHAPES is a dict by entry: {list(alike)}")
    lines = SourceLines(reference, _module_paths(wrapper))
    with lines.noted():
        programs = {name: _traced(state, own, shapes.get(name)) for name, own in alike.items()}
    if wrapper["HAS_CALLS"]:
        _check_replay(state, calls, programs, expected)
    entries = [
        ExportedEntry(
            name,
            lines.text_of(_imported(programs[name], name, wrapper["EXPORTED_WITH"])),
            [*state, *own[0].tensors],
            any(1 in tensor.shape for call in own for tensor in call.tensors.values()),
        )
        for name, own in alike.items()
    ]
    if in_file := wrapper["WEIGHTS"] if defined.get("PARAMETER_FILE") else {}:
        from safetensors.torch import save

        weights = {name: tensor.detach().contiguous().clone() for name, tensor in in_file.items()}
        output.with_suffix(".safetensors").write_bytes(save(weights))
    elif defined.get("PARAMETER_FILE"):
        raise ValueError("it sets PARAMETER_FILE, but has no parameters")
    names = list(dict.fromkeys(name for entry in entries for name in entry.arguments))
    placement = _placement(defined.get("PLACEMENT", {}), names)
    for name in placement.keys() - state.keys():
        _check_one_home(name, calls, placement)
    output.write_bytes(msgspec.json.encode(ExportedModel(entries, placement, list(in_file))))


def _module_paths(wrapper: dict[str, Any]) -> dict[int, str]:
    """From the model, or for a function from the names under which the file defines modules."""
    roots = [*wrapper["DEFINED"].items(), ("", wrapper["_MODEL"])]
    return {
        id(module): path
        for name, root in roots
        if isinstance(root, torch.nn.Module)
        for path, module in root.named_modules(prefix=name)
    }


def _check_settings(defined: dict[str, Any]) -> None:
    for name in defined.keys() - {*_SETTINGS, "dynamic_shapes"}:
        if name.isupper() and (close := difflib.get_close_matches(name, _SETTINGS, 1, 0.9)):
            raise ValueError(f"nothing reads {name}: did you mean {close[0]}?")
    if not isinstance(defined.get("PARAMETER_FILE", False), bool):
        raise TypeError("PARAMETER_FILE is True or False: the export writes and names the file")


def _outputs(state: dict[str, Any], calls: list[Any], run: Any) -> list[Any]:
    """Each call's results and updated arguments, from copies of the tensors."""
    copies: dict[int, Any] = {}
    outputs = []
    for call in calls:
        given = [*state.values(), *call.tensors.values()]
        copies |= {id(each): each.detach().clone() for each in given if id(each) not in copies}
        tensors = [copies[id(each)] for each in given]
        with torch.no_grad():
            results = run(call, tensors)
        for n, result in enumerate(results):
            if not torch.is_tensor(result):
                raise TypeError(f"result {n} is a {type(result).__name__}, not a tensor")
        changing = [t for t, old in zip(tensors, given, strict=True) if not old.requires_grad]
        outputs.append([tensor.clone() for tensor in (*results, *changing)])
    return outputs


def _traced(state: dict[str, Any], calls: list[Any], shapes: Any) -> Any:
    """One program for all these calls of an entry."""
    entry = calls[0].entry

    def fixed(call: Any) -> dict[str, Any]:
        leaves = call.leaves.items()
        return {n: (x.dtype, x.dim()) if torch.is_tensor(x) else repr(x) for n, x in leaves}

    for call in calls[1:]:
        if (first := list(fixed(calls[0]).items())) != (other := list(fixed(call).items())):
            name = next(
                (n for n, x in [*first, *other] if ((n, x) in first) != ((n, x) in other)), ""
            )
            raise ValueError(
                f"the calls of {entry} differ in {name or 'the order of their inputs'}, but one "
                "function is exported for them, in which only sizes and tensors' values can vary"
            )
    # torch.export takes a size of 1 for a constant.
    example = max(calls, key=lambda c: sum(n > 1 for t in c.tensors.values() for n in t.shape))
    dynamic = _dynamic(example, shapes)
    for name, tensor in example.tensors.items():
        sizes = zip(*(call.tensors[name].shape for call in calls), strict=True)
        if varying := [axis for axis, each in enumerate(sizes) if len(set(each)) > 1]:
            given = dynamic.get(name) or {}
            given = given if isinstance(given, dict) else dict(enumerate(given))
            automatic = dict.fromkeys(varying, torch.export.Dim.DYNAMIC)
            dynamic[name] = automatic | {a % tensor.dim(): d for a, d in given.items() if d}

    class Flat(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *arguments: Any) -> Any:
            return example.run(arguments)

    # torch.export would merge two arguments that are one tensor.
    arguments = tuple(t.detach().clone() for t in (*state.values(), *example.tensors.values()))
    flat = (*[None] * len(state), *map(dynamic.get, example.tensors))
    with torch.no_grad():
        return torch.export.export(Flat(), arguments, dynamic_shapes=(flat,) if dynamic else None)


def _dynamic(call: Any, shapes: Any) -> dict[str, Any]:
    """By tensor, from what torch.export takes for the model's own inputs."""
    names, found = list(call.bound.arguments), {}

    def descend(name: str, spec: Any) -> None:
        if name in call.tensors:
            found[name] = spec
        elif not any(leaf.startswith(f"{name}.") or leaf == name for leaf in call.leaves):
            raise ValueError(f"DYNAMIC_SHAPES names {[name]}; the inputs are {list(call.tensors)}")
        elif isinstance(spec, dict | tuple | list):
            for key, inner in spec.items() if isinstance(spec, dict) else enumerate(spec):
                descend(f"{name}.{key}", inner)

    if shapes and not isinstance(shapes, dict):
        kinds = [call.bound.signature.parameters[name].kind for name in names]
        if Parameter.VAR_POSITIONAL in kinds:
            rest = kinds.index(Parameter.VAR_POSITIONAL)
            shapes = [*shapes[:rest], shapes[rest:]]
        shapes = dict(zip(names, shapes, strict=False))
    for name, spec in (shapes or {}).items():
        descend(name, spec)
    return {name: spec for name, spec in found.items() if spec}


def _check_replay(
    state: dict[str, Any], calls: list[Any], programs: dict[str, Any], expected: list[Any]
) -> None:
    """What the export has lost must not be taken for a bug of IREE's."""
    graphs = {name: program.module() for name, program in programs.items()}
    actual = _outputs(state, calls, lambda call, tensors: graphs[call.entry](*tensors))
    for number, call in enumerate(calls):
        try:
            torch.testing.assert_close(actual[number], expected[number], **_ROUGHLY)
        except AssertionError:
            raise ValueError(
                f"call {number} ({call.entry}): the exported graph computes other values than the "
                "model. Keep state in buffers or arguments: torch.export freezes any other"
            ) from None


def _placement(patterns: Any, names: list[str]) -> dict[str, int]:
    if not isinstance(patterns, dict) or not all(
        isinstance(pattern, str) and device in range(99) for pattern, device in patterns.items()
    ):
        raise TypeError('PLACEMENT is a dict from names to devices, such as {"cache.1": 1}')
    placed: dict[str, int] = {}
    for pattern, device in patterns.items():
        if not (found := [*fnmatch.filter(names, pattern), *fnmatch.filter(names, f"{pattern}.*")]):
            raise ValueError(f"PLACEMENT names {pattern}; the arguments are {', '.join(names)}")
        placed = dict.fromkeys(found, int(device)) | placed
    return placed


def _check_one_home(name: str, calls: list[Any], placement: dict[str, int]) -> None:
    own = {id(call.tensors[name]) for call in calls if name in call.tensors}
    for other, tensor in (pair for call in calls for pair in call.tensors.items()):
        if id(tensor) in own and placement.get(other, 0) != placement[name]:
            raise ValueError(f"{name} and {other} are one tensor, but PLACEMENT parts them")


def _imported(exported: Any, name: str, pins: list[str]) -> Any:
    packages = {re.sub(r"[-_.]+", "-", pin.partition("==")[0]).lower() for pin in pins}
    options = {"import_symbolic_shape_expressions": True}
    if "iree-turbine" in packages:
        from iree.turbine import aot

        return aot.export(exported, function_name=name, **options).mlir_module
    if "torch-mlir" in packages:
        from torch_mlir import fx

        options["experimental_support_mutation"] = True
        return fx.export_and_import(exported, func_name=name, **options)
    from iree.compiler.extras.fx_importer import FxImporter

    importer = FxImporter()
    importer.import_program(
        functional(exported, importer.module.context), func_name=name, **options
    )
    return importer.module


def functional(exported: Any, context: Any) -> Any:
    """Only decomposition brings in-place updates into the form that the importer writes back.

    A bug is in an op as the user wrote it, so ops stay whole unless the dialect lacks one.
    """

    def lacks(op: Any) -> bool:
        return str(op).startswith("aten.") and not dialect_has(op, context)

    def lacking() -> list[Any]:
        return [
            n.target for n in exported.graph.nodes if n.op == "call_function" and lacks(n.target)
        ]

    exported = exported.run_decompositions(None if lacking() else {})
    # That brings in ops of its own, as for batch norm, which torch's default table leaves whole.
    if decomposition_table.keys() & lacking():
        rules = {op: rule for op, rule in decomposition_table.items() if lacks(op)}
        exported = exported.run_decompositions(rules)
    return without_metadata_checks(exported)


def dialect_has(op: Any, context: Any) -> bool:
    name = str(op).removesuffix(".default")
    is_of_sizes = name.startswith(("aten.sym_", "aten._assert"))
    return is_of_sizes or bool(context.is_registered_operation(f"torch.{name}"))


def without_metadata_checks(exported: Any) -> Any:
    for node in list(exported.graph.nodes):
        # It checks nothing that the types do not, and older releases cannot parse it.
        if node.target is torch.ops.aten._assert_tensor_metadata.default:
            exported.graph.erase_node(node)
    return exported
