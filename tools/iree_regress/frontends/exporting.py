"""Exporting a model through torch.export and IREE's fx importer. This runs in the torch child."""

import inspect
from pathlib import Path
from typing import Any

import torch
from iree.compiler import ir
from iree.compiler.extras.fx_importer import FxImporter

from iree_regress.reference.torch_child import load_reference


def export(reference: Path, program: Path) -> None:
    wrapper = load_reference(reference)
    given = wrapper["inputs"]()
    for position, value in enumerate(given[len(wrapper["STATE"]) :]):
        if not torch.is_tensor(value):
            raise TypeError(f"input {position} is a {type(value).__name__}, not a tensor")
    # torch.export would merge two arguments that are one tensor.
    arguments = tuple(tensor.detach().clone() for tensor in given)
    own = _input_names(wrapper["MODEL"], len(arguments) - len(wrapper["STATE"]))

    generator_state = torch.get_rng_state()
    wrapper["reference"](*(tensor.clone() for tensor in arguments))
    if not torch.equal(generator_state, torch.get_rng_state()):
        raise ValueError("it draws random numbers, which no run can match; eval() ends dropout")

    class Flat(torch.nn.Module):  # type: ignore[misc]
        def forward(self, *arguments: Any) -> Any:
            return wrapper["reference"].__wrapped__(*arguments)

    with torch.no_grad():
        exported = torch.export.export(Flat(), arguments, dynamic_shapes=_dynamic(wrapper, own))
    importer = FxImporter()
    function = importer.import_program(
        _functional(exported, importer.module.context), import_symbolic_shape_expressions=True
    )
    with importer.module.context:
        names = (ir.StringAttr.get(name) for name in [*wrapper["STATE"], *own])
        function.attributes["arg_attrs"] = ir.ArrayAttr.get(
            [ir.DictAttr.get({"iree.abi.name": name}) for name in names]
        )
    with program.open("wb") as file:
        importer.module.operation.print(file=file, binary=True)


def _input_names(model: Any, count: int) -> list[str]:
    parameters = inspect.signature(getattr(model, "forward", model)).parameters.values()
    named = [p.name for p in parameters if p.kind in (p.POSITIONAL_ONLY, p.POSITIONAL_OR_KEYWORD)]
    return [*named, *(f"args.{n}" for n in range(count))][:count]


def _dynamic(wrapper: dict[str, Any], names: list[str]) -> Any:
    """DYNAMIC_SHAPES is as torch.export takes it, for the model's own inputs."""
    defined = wrapper["DEFINED"]
    shapes = defined.get("DYNAMIC_SHAPES", defined.get("dynamic_shapes"))
    if not (shapes := shapes() if callable(shapes) else shapes):
        return None
    if isinstance(shapes, dict):
        if unknown := shapes.keys() - set(names):
            raise ValueError(f"DYNAMIC_SHAPES names {sorted(unknown)}; the inputs are {names}")
        shapes = [shapes.get(name) for name in names]
    return ((*[None] * len(wrapper["STATE"]), *shapes),)


def _functional(exported: Any, context: Any) -> Any:
    """Only decomposition brings in-place updates into the form that the importer writes back.

    A bug is in an op as the user wrote it, so ops stay whole unless the dialect lacks one.
    """
    calls = (node.target for node in exported.graph.nodes if node.op == "call_function")
    names = {str(op).removesuffix(".default") for op in calls if str(op).startswith("aten.")}
    known = all(
        context.is_registered_operation(f"torch.{name}")
        or name.startswith(("aten.sym_", "aten._assert"))
        for name in names
    )
    exported = exported.run_decompositions({} if known else None)
    for node in list(exported.graph.nodes):
        # It checks nothing that the types do not, and older releases cannot parse it.
        if node.target is torch.ops.aten._assert_tensor_metadata.default:
            exported.graph.erase_node(node)
    return exported
